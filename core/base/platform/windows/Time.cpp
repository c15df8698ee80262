#include "base/platform/Time.h"

#include "base/platform/windows/Win32.h"

namespace bk {
namespace {

/// The counter runs from the machine's start, through sleep and hibernation.
class CounterClock final : public Clock {
public:
    CounterClock() { ::QueryPerformanceFrequency(&perSecond_); }

    Instant now() const override
    {
        LARGE_INTEGER ticks{};
        ::QueryPerformanceCounter(&ticks);
        const auto [seconds, rest] = std::lldiv(ticks.QuadPart, perSecond_.QuadPart);
        return Instant(std::chrono::seconds(seconds) + Duration(rest * 1000 / perSecond_.QuadPart));
    }

private:
    LARGE_INTEGER perSecond_{};
};

} // namespace

const Clock& systemClock()
{
    static const CounterClock clock;
    return clock;
}

} // namespace bk
