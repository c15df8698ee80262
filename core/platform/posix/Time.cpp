#include "platform/Time.h"

#include "platform/posix/Posix.h"

namespace bk {
namespace {

class BootClock final : public Clock {
public:
    Instant now() const override
    {
        timespec time{};
        clock_gettime(posix::clockThatCountsSleep(), &time);
        return Instant(std::chrono::seconds(time.tv_sec) + Duration(time.tv_nsec / 1'000'000));
    }
};

} // namespace

const Clock& systemClock()
{
    static const BootClock clock;
    return clock;
}

} // namespace bk
