#include "platform/Stream.h"

#include "platform/Native.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/uio.h>

#include <array>
#include <climits>

namespace bk {
namespace {

native::Transfer transferOf(ssize_t count)
{
    if (count > 0)
        return static_cast<size_t>(count);
    return count < 0 && (errno == EAGAIN || errno == EINTR) ? native::Transfer(0) : std::nullopt;
}

} // namespace

std::unique_ptr<Stream> Stream::standard()
{
    const auto copy = [](int number) { return Descriptor(::fcntl(number, F_DUPFD_CLOEXEC, 3)); };
    auto stream = std::make_unique<Stream>(copy(STDIN_FILENO), copy(STDOUT_FILENO));
    // macOS cannot poll /dev/null, so no notifier would tell of its end.
    pollfd input{.fd = stream->input_.get(), .events = POLLIN};
    if (::poll(&input, 1, 0) == 1 && input.revents == POLLNVAL && ::isatty(input.fd) == 0)
        QMetaObject::invokeMethod(stream.get(), &Stream::readOnce, Qt::QueuedConnection);
    return stream;
}

void Stream::watch(int input, int output)
{
    inputOpen_ = input >= 0;
    outputOpen_ = output >= 0;
    if (inputOpen_) {
        readable_.setSocket(input);
        readable_.setEnabled(true);
        connect(&readable_, &QSocketNotifier::activated, this, &Stream::readOnce);
    }
    if (outputOpen_) {
        writable_.setSocket(output);
        connect(&writable_, &QSocketNotifier::activated, this, &Stream::flush);
        // A terminal shares its flags with the user's shell, which a crash here must not leave non-blocking.
        if (::isatty(output) == 0) {
            originalOutputFlags_ = ::fcntl(output, F_GETFL);
            ::fcntl(output, F_SETFL, originalOutputFlags_ | O_NONBLOCK);
        }
    }
}

void Stream::closeOutput()
{
    if (output_ && originalOutputFlags_ >= 0)
        ::fcntl(output_.get(), F_SETFL, originalOutputFlags_);
    outputOpen_ = false;
    backlog_.clear();
    writable_.setEnabled(false);
    output_.reset();
}

native::Transfer native::readSome(const Descriptor& input, std::span<char> buffer)
{
    return transferOf(::read(input.get(), buffer.data(), buffer.size()));
}

native::Transfer native::writeSome(qintptr output, std::span<const std::string_view> parts)
{
    std::array<iovec, mostParts> vectors;
    for (size_t n = 0; n < parts.size(); ++n)
        vectors[n] = {const_cast<char*>(parts[n].data()), parts[n].size()};
    return transferOf(::writev(static_cast<int>(output), vectors.data(), static_cast<int>(parts.size())));
}

qsizetype native::unreadBytes(const Descriptor& input)
{
    int available = 0;
    ::ioctl(input.get(), FIONREAD, &available);
    return available;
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

} // namespace bk
