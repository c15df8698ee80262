#include "platform/SystemEvents.h"

#include "platform/posix/Posix.h"

#include <QCoreApplication>

#include <array>

namespace bk {
namespace {

Duration timeAsleep()
{
    return posix::readClock(posix::clockThatCountsSleep()) - posix::readClock(posix::clockThatSkipsSleep());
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
    : QObject(parent), clock_(posix::watchWaking()), addresses_(posix::watchNetwork()), slept_(timeAsleep())
{
    if (clock_) {
        clockNotifier_.setSocket(clock_.get());
        clockNotifier_.setEnabled(true);
        connect(&clockNotifier_, &QSocketNotifier::activated, this, &SystemEvents::onClockJump);
    }
    // Without it, the backoff finds the network by itself.
    if (addresses_) {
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
    posix::renewWakeWatch(clock_);
    if (const Duration slept = timeAsleep(); slept - std::exchange(slept_, slept) > 1s)
        emit woke();
}

} // namespace bk
