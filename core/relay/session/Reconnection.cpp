#include "relay/session/Reconnection.h"

namespace bk {
namespace {

/// A restarting server refuses at no cost to itself, so a waiting request may ask often.
constexpr Duration earlyRetryInterval = 250ms;

bool isRestarting(const Failure& failure)
{
    return failure.isOutage()
           && (failure.code == ErrorCode::ConnectionRefused || failure.code == ErrorCode::ProcessEnded
               || failure.code == ErrorCode::WorkerEnded);
}

} // namespace

bool Reconnection::noteFailure(Instant now, const Failure& failure)
{
    if (failure.isCrash()) {
        ++crashes_;
        const Duration delay = restarts_.afterCrash(now - attemptedAt_);
        if (delay == 0ms)
            return false;
        retryAt_ = now + delay;
        attempt_ = restarts_.attempt();
    } else {
        // An early attempt comes before its backoff step, and does not use it up.
        retryAt_ = std::max(now < retryAt_ ? retryAt_ : now + backoff_.next(), now + failure.retryAfter);
        attempt_ = backoff_.attempt();
    }
    // Refused credentials and TLS faults empty the buffer, so each new call tries once and hears the answer at once.
    mayRetryEarly_ = isRestarting(failure) || failure.code == ErrorCode::Unauthorized || failure.isTlsFault();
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
    return mayRetryEarly_ && isAwaited ? std::min(retryAt_, attemptedAt_ + earlyRetryInterval) : retryAt_;
}

} // namespace bk
