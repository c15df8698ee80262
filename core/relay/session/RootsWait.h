// Holds calls back on a new upstream session until the server has the client's roots. A server that gets a call
// first works in whatever folder it was started with.
#pragma once

#include "base/platform/Time.h"
#include "base/protocol/Message.h"

namespace bk {

class RootsWait {
public:
    /// `isExpected` says whether the server asked for the roots in its last session.
    void beginSession(bool isExpected) { *this = RootsWait(isExpected); }
    void noteReady(Instant now) { endsAt_ = std::min(endsAt_, now + longestWait); }
    void noteQuestion(const Json& id) { question_ = id; }
    bool wasAsked() const { return static_cast<bool>(question_); }
    bool isAnswer(const Message& response) const { return question_ && response.id() == question_; }
    /// The server has acknowledged the client's answer.
    void noteDelivery(Instant now) { endsAt_ = std::min(endsAt_, now + timeToApply); }

    /// No call should be sent before this.
    Instant endsAt() const { return endsAt_; }

    explicit RootsWait(bool isExpected = false) : endsAt_(isExpected ? never : Instant()) {}

private:
    static constexpr Duration longestWait = 2s;
    static constexpr Duration timeToApply = 100ms;

    Instant endsAt_;
    Json question_;
};

} // namespace bk
