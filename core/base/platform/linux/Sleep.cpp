// The clocks, and the kernel's notifications of waking and of address changes.
#include "base/platform/posix/Posix.h"

#include <linux/rtnetlink.h>
#include <sys/socket.h>
#include <sys/timerfd.h>

#include <limits>

namespace bk {

clockid_t posix::clockThatCountsSleep()
{
    return CLOCK_BOOTTIME;
}

clockid_t posix::clockThatSkipsSleep()
{
    return CLOCK_MONOTONIC;
}

Descriptor posix::watchWaking()
{
    Descriptor timer(::timerfd_create(CLOCK_REALTIME, TFD_CLOEXEC | TFD_NONBLOCK));
    renewWakeWatch(timer);
    return timer;
}

/// The kernel cancels such a timer whenever the wall clock jumps, as it does on waking.
void posix::renewWakeWatch(const Descriptor& watch)
{
    const itimerspec farFuture{.it_value = {.tv_sec = std::numeric_limits<time_t>::max()}};
    ::timerfd_settime(watch.get(), TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &farFuture, nullptr);
}

Descriptor posix::watchNetwork()
{
    Descriptor socket(::socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC | SOCK_NONBLOCK, NETLINK_ROUTE));
    const sockaddr_nl groups{.nl_family = AF_NETLINK, .nl_groups = RTMGRP_IPV4_IFADDR | RTMGRP_IPV6_IFADDR};
    if (::bind(socket.get(), reinterpret_cast<const sockaddr*>(&groups), sizeof groups) != 0)
        return {};
    return socket;
}

} // namespace bk
