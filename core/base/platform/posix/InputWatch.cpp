#include "base/platform/posix/InputWatch.h"

#include "base/platform/Native.h"
#include "base/platform/posix/Posix.h"

#include <fcntl.h>
#include <poll.h>

namespace bk::posix {
namespace {

/// Either end of the pipe that `end` belongs to.
Descriptor reopen(const Descriptor& end, int mode)
{
    const QByteArray path = "/proc/self/fd/" + QByteArray::number(end.get());
    return Descriptor(::open(path.constData(), mode | O_NONBLOCK | O_CLOEXEC));
}

/// Closes our end of the pipe for a moment, because only a write end can tell that no reader is left.
bool isLastReader(Descriptor& readEnd)
{
    const Descriptor writeEnd = reopen(readEnd, O_WRONLY);
    if (!writeEnd)
        return false;
    readEnd.reset();
    pollfd state{.fd = writeEnd.get()};
    ::poll(&state, 1, 0);
    readEnd = reopen(writeEnd, O_RDONLY);
    return (state.revents & POLLERR) != 0;
}

} // namespace

InputWatch::InputWatch(QProcess& process, Descriptor& readEnd, std::function<void()> onClosed)
    : QObject(&process), readEnd_(readEnd), onClosed_(std::move(onClosed)),
      hasInput_(readEnd.get(), QSocketNotifier::Read)
{
    connect(&hasInput_, &QSocketNotifier::activated, this, [this] {
        hasInput_.setEnabled(false);
        timer_.startIn(1s);
    });
    connect(&process, &QProcess::stateChanged, this, [this](QProcess::ProcessState state) {
        if (state == QProcess::NotRunning)
            delete this;
    });
}

void InputWatch::look()
{
    if (unreadBytes(readEnd_) > 0 && isLastReader(readEnd_))
        return onClosed_();
    hasInput_.setSocket(readEnd_.get());
    hasInput_.setEnabled(true);
}

} // namespace bk::posix

void bk::native::watchInput(QProcess& process, Descriptor& readEnd, std::function<void()> onClosed)
{
    new posix::InputWatch(process, readEnd, std::move(onClosed));
}
