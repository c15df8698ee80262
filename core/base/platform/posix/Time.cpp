#include "base/platform/Time.h"

#include "base/platform/posix/Posix.h"

namespace bk {
namespace {

class BootClock final : public Clock {
public:
    Instant now() const override { return Instant(posix::readClock(posix::clockThatCountsSleep())); }
};

} // namespace

Duration posix::readClock(clockid_t clock)
{
    timespec time{};
    ::clock_gettime(clock, &time);
    return std::chrono::seconds(time.tv_sec) + Duration(time.tv_nsec / 1'000'000);
}

const Clock& systemClock()
{
    static const BootClock clock;
    return clock;
}

} // namespace bk
