// Notices a server that is connected and answers nothing. It may only be busy, so nothing is done to it.
#pragma once

#include "relay/session/InFlight.h"

namespace bk {

class StallWatch {
public:
    static constexpr Duration silenceBeforePing = 5s;
    static constexpr Duration timeToAnswer = 10s;

    StallWatch(Context& context, InFlight& inFlight) : context_(context), inFlight_(inFlight) {}

    /// The server has said something, or its silence so far means nothing.
    void reset();
    /// `isAwaited` says whether a call waits for its reply.
    void update(bool isAwaited);
    bool isStalled() const { return isStalled_; }

private:
    Context& context_;
    InFlight& inFlight_;
    Instant silentSince_ = never;
    Ticket ping_ = noTicket;
    bool isStalled_ = false;
};

} // namespace bk
