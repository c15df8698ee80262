#include "transport/downstream/LineDownstream.h"

namespace bk {

LineDownstream::LineDownstream(std::unique_ptr<Stream> stream)
    : lines_(std::move(stream)), intake_(
                                     systemClock(), [this](Request request) { takeRequest(std::move(request)); },
                                     [this](const Message& message) { listener_->notified(message); },
                                     std::bind_front(&LineDownstream::write, this)),
      flushTimer_([this] { finishOnceFlushed(); })
{
}

void LineDownstream::open(Listener& listener)
{
    listener_ = &listener;
    QObject::connect(&lines_, &LineStream::lineReceived, [this](const Line& line) {
        if (!isClosed_)
            takeLine(line);
    });
    QObject::connect(&lines_, &LineStream::ended, [this] { takeEnd(); });
    QObject::connect(&lines_.stream(), &Stream::outputBroken, [this] { listener_->disconnected(); });
    QObject::connect(&lines_.stream(), &Stream::congestionChanged, [this](bool isCongested) {
        listener_->congestionChanged(isCongested);
        if (flushed_ && !isCongested)
            flushTimer_.startIn(0ms);
    });
}

void LineDownstream::close(std::function<void()> done)
{
    isClosed_ = true;
    flushed_ = std::move(done);
    flushTimer_.startIn(0ms);
}

void LineDownstream::write(const Json& line, const Json& part, const Json& replacement)
{
    if (!isClosed_)
        part ? lines_.write(line, part, replacement) : lines_.write(line);
}

/// Waits for a client that is slow to read its last replies, but not for one that has stopped.
void LineDownstream::finishOnceFlushed()
{
    constexpr Duration patience = 2s;
    const Stream& stream = lines_.stream();
    if (stream.isCongested() && std::exchange(flushedBytes_, stream.bytesWritten()) != stream.bytesWritten())
        return flushTimer_.startIn(patience);
    std::exchange(flushed_, nullptr)();
}

} // namespace bk
