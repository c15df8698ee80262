// The clocks, and the system's notify(3) messages on waking and on network changes.
#include "base/platform/posix/Posix.h"

#include <fcntl.h>
#include <notify.h>
#include <notify_keys.h>

namespace bk {
namespace {

/// powerd posts it as each sleep and each waking begins. IOKit calls it kIOPMSystemPowerStateNotify.
constexpr const char* powerStateChanged = "com.apple.powermanagement.systempowerstate";

Descriptor watchNotification(const char* name)
{
    int number = -1;
    int token = 0;
    if (::notify_register_file_descriptor(name, &number, 0, &token) != NOTIFY_STATUS_OK)
        return {};
    ::fcntl(number, F_SETFD, FD_CLOEXEC);
    ::fcntl(number, F_SETFL, O_NONBLOCK);
    return Descriptor(number);
}

} // namespace

clockid_t posix::clockThatCountsSleep()
{
    return CLOCK_MONOTONIC_RAW;
}

clockid_t posix::clockThatSkipsSleep()
{
    return CLOCK_UPTIME_RAW;
}

Descriptor posix::watchWaking()
{
    return watchNotification(powerStateChanged);
}

/// A registration lasts as long as the process.
void posix::renewWakeWatch(const Descriptor& /*watch*/) {}

Descriptor posix::watchNetwork()
{
    return watchNotification(kNotifySCNetworkChange);
}

} // namespace bk
