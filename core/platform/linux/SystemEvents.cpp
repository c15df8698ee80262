#include "platform/SystemEvents.h"

#include <QCoreApplication>

#include <linux/rtnetlink.h>
#include <sys/socket.h>
#include <sys/timerfd.h>

#include <array>
#include <limits>

namespace bk {
namespace {

/// The steady clock stands still during sleep, and ours does not.
Duration timeAsleep()
{
    return systemClock().now().time_since_epoch()
           - std::chrono::duration_cast<Duration>(std::chrono::steady_clock::now().time_since_epoch());
}

/// The kernel cancels such a timer whenever the wall clock jumps, as it does on waking.
void awaitClockJump(const Descriptor& timer)
{
    const itimerspec farFuture{.it_value = {.tv_sec = std::numeric_limits<time_t>::max()}};
    ::timerfd_settime(timer.get(), TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET, &farFuture, nullptr);
}

void discardInput(const Descriptor& descriptor)
{
    std::array<char, 8192> buffer;
    while (::read(descriptor.get(), buffer.data(), buffer.size()) > 0) {
    }
}

} // namespace

SystemEvents& SystemEvents::instance()
{
    static auto* events = new SystemEvents(QCoreApplication::instance());
    return *events;
}

SystemEvents::SystemEvents(QObject* parent)
    : QObject(parent), clock_(::timerfd_create(CLOCK_REALTIME, TFD_CLOEXEC | TFD_NONBLOCK)),
      addresses_(::socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC | SOCK_NONBLOCK, NETLINK_ROUTE)), slept_(timeAsleep())
{
    if (clock_) {
        awaitClockJump(clock_);
        clockNotifier_.setSocket(clock_.get());
        clockNotifier_.setEnabled(true);
        connect(&clockNotifier_, &QSocketNotifier::activated, this, &SystemEvents::onClockJump);
    }
    // A sandbox may forbid this. The backoff then finds the network by itself.
    const sockaddr_nl groups{.nl_family = AF_NETLINK, .nl_groups = RTMGRP_IPV4_IFADDR | RTMGRP_IPV6_IFADDR};
    if (::bind(addresses_.get(), reinterpret_cast<const sockaddr*>(&groups), sizeof groups) == 0) {
        addressNotifier_.setSocket(addresses_.get());
        addressNotifier_.setEnabled(true);
        connect(&addressNotifier_, &QSocketNotifier::activated, this, [this] {
            discardInput(addresses_);
            emit networkChanged();
        });
    }
}

void SystemEvents::onClockJump()
{
    discardInput(clock_);
    awaitClockJump(clock_);
    if (const Duration slept = timeAsleep(); slept - std::exchange(slept_, slept) > 1s)
        emit woke();
}

} // namespace bk
