#include "session/Backoff.h"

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

Duration RestartPolicy::afterCrash(Duration uptime)
{
    constexpr Duration goodRun = 10s;
    if (uptime >= goodRun)
        forgive();
    return std::exchange(hasCrashed_, true) ? backoff_.next() : 0ms;
}

void RestartPolicy::forgive()
{
    hasCrashed_ = false;
    backoff_.reset();
}

} // namespace bk
