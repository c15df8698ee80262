#include "protocol/LineStream.h"

#include <QPointer>

namespace bk {

LineStream::LineStream(std::unique_ptr<Stream> stream, qsizetype limit) : stream_(std::move(stream)), reader_(limit)
{
    connect(stream_.get(), &Stream::received, this, [this](std::string_view bytes) {
        for (const QPointer self(this); self && !bytes.empty();) {
            if (auto line = reader_.next(bytes))
                emit lineReceived(*line);
        }
    });
    connect(stream_.get(), &Stream::inputEnded, this, [this] {
        const QPointer self(this);
        finishLine();
        if (self)
            emit ended();
    });
}

void LineStream::readRest()
{
    const QPointer self(this);
    stream_->readAvailable();
    if (self)
        finishLine();
}

void LineStream::finishLine()
{
    if (auto line = reader_.finish())
        emit lineReceived(*line);
}

} // namespace bk
