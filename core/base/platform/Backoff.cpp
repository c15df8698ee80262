#include "base/platform/Backoff.h"

#include <QRandomGenerator>

#include <cmath>

namespace bk {

unsigned Backoff::freshSeed()
{
    return QRandomGenerator::system()->generate();
}

Duration Backoff::next()
{
    constexpr int doublings = 3;
    return jittered(interval_ * (1 << std::min(attempt_++, doublings)));
}

Duration Backoff::jittered(Duration duration)
{
    const double factor = std::uniform_real_distribution(0.85, 1.15)(random_);
    return Duration(std::llround(static_cast<double>(duration.count()) * factor));
}

Duration ReopenPolicy::afterEnd(Duration uptime, bool broughtEvents)
{
    constexpr Duration goodRun = 1s;
    const bool endedEarly = uptime < goodRun;
    const bool endedEarlyTwice = std::exchange(hasEndedEarly_, endedEarly) && endedEarly;
    if (!endedEarly || broughtEvents)
        backoff_.reset();
    if (!endedEarlyTwice)
        return shortestWait;
    return broughtEvents ? std::min(backoff_.next(), goodRun) : backoff_.next();
}

Duration RestartPolicy::afterCrash(Duration uptime)
{
    constexpr Duration goodRun = 10s;
    if (uptime >= goodRun)
        forgetCrashes();
    return std::exchange(hasCrashed_, true) ? backoff_.next() : 0ms;
}

void RestartPolicy::forgetCrashes()
{
    hasCrashed_ = false;
    backoff_.reset();
}

} // namespace bk
