#include "relay/session/Breaker.h"

namespace bk {

std::optional<Duration> Breaker::spendRetry(int earlier)
{
    constexpr int maxQuickRetries = 3;
    constexpr Duration firstQuickRetry = 100ms;
    if (open_ || earlier >= maxQuickRetries || budget_ < retryCost)
        return {};
    budget_ -= retryCost;
    return backoff_.jittered(firstQuickRetry * (1 << earlier));
}

void Breaker::earn()
{
    budget_ = std::min(budget_ + 1, fullBudget);
}

void Breaker::trip(Instant now, const Failure& failure)
{
    if (!std::exchange(open_, true))
        probeAt_ = now + backoff_.next();
    probeAt_ = std::max(probeAt_, now + failure.retryAfter);
    trialEndsAt_ = never;
    reason_ = failure.error();
    emit changed();
}

bool Breaker::claimProbe(Instant now)
{
    if (now < probeAt_)
        return false;
    probeAt_ = now + backoff_.next();
    emit changed();
    return true;
}

void Breaker::beginTrial(Instant now)
{
    constexpr Duration trialLength = 500ms;
    trialEndsAt_ = std::min(trialEndsAt_, now + trialLength);
    emit changed();
}

void Breaker::skipWait(Instant now)
{
    if (!open_)
        return;
    probeAt_ = now;
    emit changed();
}

void Breaker::serverReturned(Instant now)
{
    if (reason_.code != ErrorCode::Overloaded)
        skipWait(now);
}

void Breaker::close()
{
    if (!std::exchange(open_, false))
        return;
    probeAt_ = trialEndsAt_ = never;
    backoff_.reset();
    emit changed();
}

} // namespace bk
