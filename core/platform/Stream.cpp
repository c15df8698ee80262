#include "platform/Stream.h"

#include <QPointer>

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/uio.h>

#include <array>

namespace bk {

Stream::Stream(Descriptor input, Descriptor output) : input_(std::move(input)), output_(std::move(output))
{
    watch(input_.get(), output_.get());
}

Stream::Stream(Descriptor socket) : input_(std::move(socket))
{
    watch(input_.get(), input_.get());
}

Stream::~Stream()
{
    closeOutput();
}

std::unique_ptr<Stream> Stream::standard()
{
    const auto copy = [](int number) { return Descriptor(::fcntl(number, F_DUPFD_CLOEXEC, 3)); };
    return std::make_unique<Stream>(copy(STDIN_FILENO), copy(STDOUT_FILENO));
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

void Stream::writeLine(const QByteArray& owner, std::string_view bytes)
{
    bytesQueued_ += std::ssize(bytes) + 1;
    if (!outputOpen_)
        return;
    backlog_.push_back({owner, bytes});
    backlog_.push_back({{}, "\n"});
    if (!congested_)
        flush();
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

void Stream::setReading(bool reading)
{
    readable_.setEnabled(reading && inputOpen_);
}

void Stream::readAvailable()
{
    const QPointer self(this);
    int available = 0;
    ::ioctl(input_.get(), FIONREAD, &available);
    for (qsizetype left = available, read = 1; self && inputOpen_ && left > 0 && read > 0; left -= read)
        read = readOnce();
}

qsizetype Stream::readOnce()
{
    // On the stack, because a receiver may read from another stream. Pages that no read reaches cost nothing.
    std::array<char, 256 * 1024> buffer;
    const ssize_t count = ::read(input_.get(), buffer.data(), buffer.size());
    if (count > 0) {
        emit received({buffer.data(), static_cast<size_t>(count)});
    } else if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
        inputOpen_ = false;
        readable_.setEnabled(false);
        emit inputEnded();
    }
    return count;
}

void Stream::flush()
{
    while (!backlog_.empty()) {
        std::array<iovec, 64> parts;
        const size_t count = std::min(parts.size(), backlog_.size());
        for (size_t n = 0; n < count; ++n)
            parts[n] = {const_cast<char*>(backlog_[n].bytes.data()), backlog_[n].bytes.size()};
        const ssize_t written = ::writev(static_cast<int>(writable_.socket()), parts.data(), static_cast<int>(count));
        if (written < 0 && (errno == EAGAIN || errno == EINTR))
            return setCongested(true);
        if (written < 0) {
            closeOutput();
            // Queued, so that no writer finds its stream destroyed in the middle of a write.
            QMetaObject::invokeMethod(this, &Stream::outputBroken, Qt::QueuedConnection);
            break;
        }
        bytesWritten_ += written;
        auto left = static_cast<size_t>(written);
        while (!backlog_.empty() && left >= backlog_.front().bytes.size()) {
            left -= backlog_.front().bytes.size();
            backlog_.pop_front();
        }
        if (left > 0)
            backlog_.front().bytes.remove_prefix(left);
    }
    setCongested(false);
}

void Stream::setCongested(bool congested)
{
    if (std::exchange(congested_, congested) == congested)
        return;
    writable_.setEnabled(congested);
    emit congestionChanged(congested);
}

} // namespace bk
