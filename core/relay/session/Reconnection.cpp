#include "relay/session/Reconnection.h"

namespace bk {
namespace {

/// A restarting server refuses at no cost to itself, so a waiting request may ask often.
constexpr Duration knockInterval = 250ms;

} // namespace

void Reconnection::setInterval(Duration interval)
{
    backoff_.setInterval(interval);
    restarts_ = RestartPolicy(backoff_);
}

bool Reconnection::noteFailure(Instant now, const Failure& failure)
{
    if (failure.cause == Cause::Crashed) {
        ++crashes_;
        const Duration delay = restarts_.afterCrash(now - attemptedAt_);
        if (delay == 0ms)
            return false;
        retryAt_ = now + delay;
        attempt_ = restarts_.attempt();
    } else {
        // A knock comes before its backoff step, and does not use it up.
        retryAt_ = std::max(now < retryAt_ ? retryAt_ : now + backoff_.next(), now + failure.retryAfter);
        attempt_ = backoff_.attempt();
    }
    // Refused credentials empty the buffer, so each new call knocks once and hears the answer at once.
    mayKnock_ = failure.cause == Cause::Refused || failure.cause == Cause::Unauthorized;
    attemptedAt_ = now;
    isInOutage_ = true;
    return true;
}

void Reconnection::end()
{
    isInOutage_ = false;
    retryAt_ = {};
    backoff_.reset();
}

Instant Reconnection::nextAttempt(bool isAwaited) const
{
    return mayKnock_ && isAwaited ? std::min(retryAt_, attemptedAt_ + knockInterval) : retryAt_;
}

} // namespace bk
