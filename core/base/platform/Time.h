// Durations as users write them, and a clock that keeps counting while the machine sleeps.
#pragma once

#include "base/platform/Result.h"

#include <chrono>

namespace bk {

using namespace std::chrono_literals;
using Duration = std::chrono::milliseconds;

class Clock {
public:
    using Instant = std::chrono::time_point<Clock, Duration>;

    virtual ~Clock() = default;
    virtual Instant now() const = 0;
};

using Instant = Clock::Instant;
inline constexpr Instant never = Instant::max();

/// Reads the same in every process of this machine.
const Clock& systemClock();

/// Reads `250ms`, `1.5s` or `1h30m`, up to a year.
Result<Duration> parseDuration(const QString& text);
QString formatDuration(Duration duration);

} // namespace bk
