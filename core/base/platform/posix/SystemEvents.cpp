#include "base/platform/SystemEvents.h"

#include "base/platform/posix/Posix.h"

#include <QCoreApplication>
#include <QSocketNotifier>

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

class PolledEvents final : public SystemEvents {
public:
    explicit PolledEvents(QObject* parent);

private:
    void onClockJump();

    Descriptor clock_ = posix::watchWaking();
    Descriptor addresses_ = posix::watchNetwork();
    QSocketNotifier clockNotifier_{QSocketNotifier::Read};
    QSocketNotifier addressNotifier_{QSocketNotifier::Read};
    Duration slept_ = timeAsleep();
};

PolledEvents::PolledEvents(QObject* parent)
{
    setParent(parent);
    if (clock_) {
        clockNotifier_.setSocket(clock_.get());
        clockNotifier_.setEnabled(true);
        connect(&clockNotifier_, &QSocketNotifier::activated, this, &PolledEvents::onClockJump);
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

void PolledEvents::onClockJump()
{
    discardInput(clock_);
    posix::renewWakeWatch(clock_);
    if (const Duration slept = timeAsleep(); slept - std::exchange(slept_, slept) > 1s)
        emit woke();
}

} // namespace

SystemEvents& SystemEvents::instance()
{
    static auto* events = new PolledEvents(QCoreApplication::instance());
    return *events;
}

} // namespace bk
