// How long to wait before trying again.
#pragma once

#include "base/platform/Time.h"

#include <random>

namespace bk {

/// Waits of 1, 2, 4, 8, 8... times an interval, each varied by 15% so that clients do not return in step.
class Backoff {
public:
    explicit Backoff(Duration interval, unsigned seed = freshSeed()) : interval_(interval), random_(seed) {}

    static unsigned freshSeed();

    Duration next();
    Duration jittered(Duration duration);
    void setInterval(Duration interval) { interval_ = interval; }
    void reset() { attempt_ = 0; }
    /// How many waits there have been since the last reset.
    int attempt() const { return attempt_; }

private:
    Duration interval_;
    std::minstd_rand random_;
    int attempt_ = 0;
};

/// When to reopen a stream that should last. Doing so at once notices a restart, but a server that keeps ending it
/// early must not be hammered.
class ReopenPolicy {
public:
    static constexpr Duration shortestWait = 20ms;

    explicit ReopenPolicy(Backoff backoff) : backoff_(backoff) {}

    /// A server may end its stream after each event, so one that brought events never waits long.
    Duration afterEnd(Duration uptime, bool broughtEvents = false);
    Duration afterRefusal() { return backoff_.next(); }

private:
    Backoff backoff_;
    bool hasEndedEarly_ = false;
};

/// When to start a crashed process again: at once the first time and after a good run, else with backoff.
class RestartPolicy {
public:
    explicit RestartPolicy(Backoff backoff) : backoff_(backoff) {}

    Duration afterCrash(Duration uptime);
    void forgetCrashes();
    int attempt() const { return backoff_.attempt(); }

private:
    Backoff backoff_;
    bool hasCrashed_ = false;
};

} // namespace bk
