// Holds calls back on a new upstream session until the server has the client's roots. A server that gets a call
// first works in whatever folder it was started with.
#pragma once

#include "relay/Context.h"

namespace bk {

class RootsWait {
public:
    explicit RootsWait(Context& context) : context_(context) {}

    /// There is a wait only if the server has asked for the roots before, in this process or an earlier one.
    void beginSession();
    void noteReady() { endsAt_ = std::min(endsAt_, context_.now() + maxWait); }
    /// Takes each request of the server that belongs to no call, with the id that the client sees.
    void noteQuestion(const Message& question);
    bool isAnswer(const Message& response) const { return questionId_ && response.id() == questionId_; }
    /// The server has acknowledged the client's answer.
    void noteDelivery() { endsAt_ = std::min(endsAt_, context_.now() + timeToApply); }

    bool isOver() const { return context_.hasReached(endsAt_); }

private:
    static constexpr Duration maxWait = 2s;
    static constexpr Duration timeToApply = 100ms;

    std::string catalogueKey() const { return catalogueKeyOf(context_.handshake) + "roots/list"; }

    Context& context_;
    Instant endsAt_;
    Json questionId_;
    bool hasAskedBefore_ = false;
};

} // namespace bk
