// Pipes to a child or a thread, and the calls on our own stdio that must not block.
#include "base/platform/Native.h"
#include "base/platform/posix/Posix.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>

#include <climits>

namespace bk {
namespace {

QByteArray readUpTo(int input, qsizetype limit)
{
    QByteArray bytes(limit, Qt::Uninitialized);
    bytes.truncate(::read(input, bytes.data(), static_cast<size_t>(limit)));
    return bytes;
}

} // namespace

void Descriptor::close(int number)
{
    ::close(number);
}

qsizetype posix::unreadBytes(const Descriptor& input)
{
    int available = 0;
    ::ioctl(input.get(), FIONREAD, &available);
    return available;
}

native::Pipe native::openPipe(Flow flow)
{
    posix::Pipe pipe = posix::openPipe();
    if (flow == Flow::ToUs)
        return {std::move(pipe.readEnd), std::move(pipe.writeEnd)};
    return {std::move(pipe.writeEnd), std::move(pipe.readEnd)};
}

qint64 native::takeUnread(Descriptor pipe)
{
    const qsizetype available = posix::unreadBytes(pipe);
    if (available <= 0)
        return 0;
    ::fcntl(pipe.get(), F_SETFL, O_NONBLOCK);
    return readUpTo(pipe.get(), available).size() == available ? available : 0;
}

void native::offerToStandardError(const QByteArray& bytes)
{
    for (qsizetype at = 0; at < bytes.size(); at += PIPE_BUF) {
        pollfd output{.fd = STDERR_FILENO, .events = POLLOUT};
        const auto size = static_cast<size_t>(std::min<qsizetype>(PIPE_BUF, bytes.size() - at));
        if (::poll(&output, 1, 0) != 1 || ::write(STDERR_FILENO, bytes.constData() + at, size) < 0)
            return;
    }
}

QByteArray native::readStandardInput(qsizetype limit, Duration pipeTimeout)
{
    pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
    const int timeout = ::isatty(STDIN_FILENO) == 1 ? -1 : static_cast<int>(pipeTimeout.count());
    const bool isReady = posix::uninterrupted([&] { return ::poll(&input, 1, timeout); }) == 1;
    return isReady ? readUpTo(STDIN_FILENO, limit) : QByteArray();
}

} // namespace bk
