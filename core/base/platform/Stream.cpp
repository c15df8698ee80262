#include "base/platform/Stream.h"

#include "base/platform/Conduit.h"

#include <QPointer>

#include <array>
#include <list>

namespace bk {
namespace {

/// A read buffer on loan. A receiver may read from another stream, so several can be out at once.
/// Pages that no read reaches cost nothing; on the stack, clash protection would touch them all at each read.
class ReadBuffer {
public:
    ReadBuffer()
    {
        if (spare().empty())
            spare().push_front(std::make_unique_for_overwrite<Bytes>());
        own_.splice(own_.begin(), spare(), spare().begin());
    }
    ~ReadBuffer() { spare().splice(spare().begin(), own_); }
    Q_DISABLE_COPY_MOVE(ReadBuffer)

    std::span<char, Conduit::readBytes> bytes() const { return *own_.front(); }

private:
    using Bytes = std::array<char, Conduit::readBytes>;
    using List = std::list<std::unique_ptr<Bytes>>;

    static List& spare()
    {
        thread_local List list;
        return list;
    }

    List own_;
};

} // namespace

Stream::Stream(Descriptor input, Descriptor output) : Stream(Conduit::over(std::move(input), std::move(output))) {}

Stream::Stream(Descriptor socket) : Stream(Conduit::over(std::move(socket))) {}

Stream::Stream(std::unique_ptr<Conduit> conduit) : conduit_(std::move(conduit)), inputOpen_(conduit_->hasInput())
{
    connect(conduit_.get(), &Conduit::readable, this, &Stream::readOnce);
    connect(conduit_.get(), &Conduit::writable, this, &Stream::flush);
    connect(conduit_.get(), &Conduit::outputLost, this, &Stream::breakOutput);
    setReading(true);
}

Stream::~Stream()
{
    closeOutput();
}

std::unique_ptr<Stream> Stream::standard()
{
    return std::make_unique<Stream>(Conduit::standard());
}

void Stream::writeLine(const QByteArray& owner, std::string_view bytes)
{
    beginLine(owner, bytes);
    beginLine({}, "\n");
    if (conduit_->hasOutput() && !congested_)
        flush();
}

void Stream::beginLine(const QByteArray& owner, std::string_view bytes)
{
    bytesQueued_ += std::ssize(bytes);
    if (conduit_->hasOutput())
        backlog_.push_back({owner, bytes});
}

void Stream::closeOutput()
{
    backlog_.clear();
    conduit_->closeOutput();
}

void Stream::setReading(bool reading)
{
    conduit_->awaitInput(reading && inputOpen_);
}

void Stream::readAvailable()
{
    const QPointer self(this);
    const qsizetype available = conduit_->unreadBytes();
    for (qsizetype left = available, read = 1; self && inputOpen_ && left > 0 && read > 0; left -= read)
        read = readOnce();
}

qsizetype Stream::readOnce()
{
    const ReadBuffer buffer;
    const Conduit::Transfer count = conduit_->read(buffer.bytes());
    if (!count) {
        inputOpen_ = false;
        conduit_->awaitInput(false);
        emit inputEnded();
    } else if (*count > 0) {
        emit received({buffer.bytes().data(), *count});
    }
    return static_cast<qsizetype>(count.value_or(0));
}

void Stream::flush()
{
    while (!backlog_.empty()) {
        std::array<std::string_view, Conduit::maxParts> parts;
        const size_t count = std::min(parts.size(), backlog_.size());
        for (size_t n = 0; n < count; ++n)
            parts[n] = backlog_[n].bytes;
        const Conduit::Transfer written = conduit_->write(std::span(parts).first(count));
        if (written == 0U)
            return setCongested(true);
        if (!written)
            return breakOutput();
        bytesWritten_ += static_cast<qint64>(*written);
        size_t left = *written;
        while (!backlog_.empty() && left >= backlog_.front().bytes.size()) {
            left -= backlog_.front().bytes.size();
            backlog_.pop_front();
        }
        if (left > 0)
            backlog_.front().bytes.remove_prefix(left);
    }
    setCongested(conduit_->isWriting());
}

void Stream::breakOutput()
{
    closeOutput();
    // Queued, so that no writer finds its stream destroyed in the middle of a write.
    QMetaObject::invokeMethod(this, &Stream::outputBroken, Qt::QueuedConnection);
    setCongested(false);
}

void Stream::setCongested(bool congested)
{
    if (std::exchange(congested_, congested) == congested)
        return;
    conduit_->awaitRoom(congested);
    emit congestionChanged(congested);
}

} // namespace bk
