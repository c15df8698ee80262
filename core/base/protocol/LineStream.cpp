#include "base/protocol/LineStream.h"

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

void LineStream::write(const Json& json, const Json& part, const Json& replacement)
{
    const auto start = static_cast<size_t>(part.raw().data() - json.raw().data());
    stream_->beginLine(json.owner(), json.raw().substr(0, start));
    stream_->beginLine(replacement.owner(), replacement.raw());
    stream_->writeLine(json.owner(), json.raw().substr(start + part.raw().size()));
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
