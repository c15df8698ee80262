// A Stream that carries one message on each line.
#pragma once

#include "base/platform/Bytes.h"
#include "base/platform/Stream.h"
#include "base/protocol/LineReader.h"

namespace bk {

/// Any signal's receiver may destroy the LineStream.
class LineStream : public QObject {
    Q_OBJECT
public:
    explicit LineStream(std::unique_ptr<Stream> stream, qsizetype limit = maxMessageBytes);

    void write(const Json& json) { stream_->writeLine(json.owner(), json.raw()); }
    void write(const QByteArray& line) { stream_->writeLine(line, viewOf(line)); }
    /// Writes `json` with `part`, a slice of it, replaced. It copies nothing.
    void write(const Json& json, const Json& part, const Json& replacement);
    Stream& stream() const { return *stream_; }

    /// Delivers all that has arrived, an unfinished last line too: for when the writer is known to be dead.
    void readRest();

signals:
    /// The receiver may take the line's text.
    void lineReceived(bk::Line& line);
    void ended();

private:
    void finishLine();

    std::unique_ptr<Stream> stream_;
    LineReader reader_;
};

} // namespace bk
