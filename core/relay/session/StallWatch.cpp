#include "relay/session/StallWatch.h"

namespace bk {

void StallWatch::reset()
{
    inFlight_.cancel(std::exchange(ping_, noTicket));
    silentSince_ = never;
    isStalled_ = false;
}

void StallWatch::update(bool isAwaited)
{
    if (ping_ == noTicket) {
        silentSince_ = isAwaited ? std::min(silentSince_, context_.now()) : never;
        if (!isAwaited || !context_.hasReached(silentSince_ + silenceBeforePing))
            return;
        // Any outcome will do: a server that refuses a ping is not stalled either.
        ping_ = inFlight_.send(Message::request("0"_json, Method::Ping), 0ms, [this](const Outcome&) { reset(); });
        silentSince_ = context_.now();
    }
    isStalled_ = context_.hasReached(silentSince_ + timeToAnswer);
}

} // namespace bk
