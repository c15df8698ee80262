// The retry budget and circuit breaker that all of an entry's sessions share, so that an overloaded server
// gets fewer calls, not more.
//
// While the breaker is open, calls wait, and at each backoff step one session pings the server. If that is
// answered, the session sends one waiting call as a trial. The breaker closes unless the trial is refused.
#pragma once

#include "base/platform/Backoff.h"
#include "relay/Failure.h"

#include <QObject>

namespace bk {

class Breaker : public QObject {
    Q_OBJECT
public:
    explicit Breaker(Backoff backoff) : backoff_(backoff) {}

    /// The wait before a quick retry of a call that has had `earlier` ones. None once those or the budget have run out.
    std::optional<Duration> spendRetry(int earlier);
    void earn();

    /// Opens the breaker or, when it is open, ends a trial and honours the failure's Retry-After.
    void trip(Instant now, const Failure& failure);
    /// True for one caller at each backoff step.
    bool claimProbe(Instant now);
    void beginTrial(Instant now);
    void skipWait(Instant now);
    void setRetryInterval(Duration interval) { backoff_.setInterval(interval); }
    /// A server that has come back was not overloaded if it was cut connections that opened the breaker.
    void serverReturned(Instant now);
    void close();

    bool isOpen() const { return open_; }
    Instant probeAt() const { return probeAt_; }
    /// A refusal comes quickly. A trial that is still running by then has been accepted.
    Instant trialEndsAt() const { return trialEndsAt_; }
    int attempt() const { return backoff_.attempt(); }
    const Error& reason() const { return reason_; }

signals:
    void changed();

private:
    /// In tenths of a retry, which is what one success earns.
    static constexpr int retryCost = 10;
    static constexpr int fullBudget = 10 * retryCost;

    Backoff backoff_;
    int budget_ = fullBudget;
    bool open_ = false;
    Instant probeAt_ = never;
    Instant trialEndsAt_ = never;
    Error reason_;
};

} // namespace bk
