// A non-blocking byte stream over pipes, sockets or files, with flow control in both directions.
// Qt's own devices buffer without bound, so they cannot slow a sender down.
#pragma once

#include "base/platform/Descriptor.h"

#include <QObject>

#include <deque>
#include <memory>
#include <string_view>

namespace bk {

class Conduit;

/// Any signal's receiver may destroy the stream.
class Stream : public QObject {
    Q_OBJECT
public:
    /// Either side may be absent.
    Stream(Descriptor input, Descriptor output);
    /// Reads and writes one socket.
    explicit Stream(Descriptor socket);
    explicit Stream(std::unique_ptr<Conduit> conduit);
    ~Stream() override;

    static std::unique_ptr<Stream> standard();

    /// Writes `bytes` and a line end. `owner` holds the bytes, and is kept until they have left.
    void writeLine(const QByteArray& owner, std::string_view bytes);
    /// Writes the start of a line, which a writeLine() must end.
    void beginLine(const QByteArray& owner, std::string_view bytes);
    void closeOutput();
    void setReading(bool reading);
    /// Delivers what has already arrived, even while reading is paused.
    void readAvailable();

    bool isCongested() const { return congested_; }
    /// How many bytes have been given to writeLine(), and how many of those the system has taken.
    qint64 bytesQueued() const { return bytesQueued_; }
    qint64 bytesWritten() const { return bytesWritten_; }

signals:
    /// The bytes are valid during the call only.
    void received(std::string_view bytes);
    void inputEnded();
    void outputBroken();
    void congestionChanged(bool congested);

private:
    struct Chunk {
        QByteArray owner;
        std::string_view bytes;
    };

    qsizetype readOnce();
    void flush();
    void breakOutput();
    void setCongested(bool congested);

    std::unique_ptr<Conduit> conduit_;
    std::deque<Chunk> backlog_;
    qint64 bytesQueued_ = 0;
    qint64 bytesWritten_ = 0;
    bool inputOpen_;
    bool congested_ = false;
};

} // namespace bk
