// When a session that has lost its server tries again. An outage lasts from a failed attempt until end().
#pragma once

#include "base/platform/Backoff.h"
#include "relay/Failure.h"

namespace bk {

class Reconnection {
public:
    explicit Reconnection(const Backoff& backoff) : backoff_(backoff), restarts_(backoff) {}

    void setInterval(Duration interval) { backoff_.setInterval(interval); }
    void forgetCrashes() { restarts_ = RestartPolicy(backoff_); }

    void noteAttempt(Instant now) { attemptedAt_ = now; }
    /// Returns whether there is a wait before the next attempt. There is none after a first crash.
    bool noteFailure(Instant now, const Failure& failure);
    void skipWait(Instant now) { retryAt_ = now; }
    void end();

    bool isInOutage() const { return isInOutage_; }
    /// Comes before retryAt() while a request waits for a server that is probably restarting.
    Instant nextAttempt(bool isAwaited) const;
    /// The end of the backoff step, and its number.
    Instant retryAt() const { return retryAt_; }
    int attempt() const { return attempt_; }
    int crashes() const { return crashes_; }

private:
    Backoff backoff_;
    RestartPolicy restarts_;
    Instant attemptedAt_;
    Instant retryAt_;
    int attempt_ = 0;
    int crashes_ = 0;
    bool isInOutage_ = false;
    bool mayRetryEarly_ = false;
};

} // namespace bk
