#include "platform/Stream.h"

#include "platform/Native.h"

#include <QPointer>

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

void Stream::setReading(bool reading)
{
    readable_.setEnabled(reading && inputOpen_);
}

void Stream::readAvailable()
{
    const QPointer self(this);
    const qsizetype available = native::unreadBytes(input_);
    for (qsizetype left = available, read = 1; self && inputOpen_ && left > 0 && read > 0; left -= read)
        read = readOnce();
}

qsizetype Stream::readOnce()
{
    // On the stack, because a receiver may read from another stream. Pages that no read reaches cost nothing.
    std::array<char, 256 * 1024> buffer;
    const native::Transfer count = native::readSome(input_, buffer);
    if (!count) {
        inputOpen_ = false;
        readable_.setEnabled(false);
        emit inputEnded();
    } else if (*count > 0) {
        emit received({buffer.data(), *count});
    }
    return static_cast<qsizetype>(count.value_or(0));
}

void Stream::flush()
{
    while (!backlog_.empty()) {
        std::array<std::string_view, native::mostParts> parts;
        const size_t count = std::min(parts.size(), backlog_.size());
        for (size_t n = 0; n < count; ++n)
            parts[n] = backlog_[n].bytes;
        const native::Transfer written = native::writeSome(writable_.socket(), std::span(parts).first(count));
        if (written == 0U)
            return setCongested(true);
        if (!written) {
            closeOutput();
            // Queued, so that no writer finds its stream destroyed in the middle of a write.
            QMetaObject::invokeMethod(this, &Stream::outputBroken, Qt::QueuedConnection);
            break;
        }
        bytesWritten_ += static_cast<qint64>(*written);
        size_t left = *written;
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
