// The system's side of a Stream: it moves bytes without blocking, and tells when it could move more.
#pragma once

#include "base/platform/Descriptor.h"

#include <QObject>

#include <memory>
#include <optional>
#include <span>
#include <string_view>

namespace bk {

/// Any signal's receiver may destroy the conduit.
class Conduit : public QObject {
    Q_OBJECT
public:
    /// How many bytes moved, which is 0 when the other side is not ready. No value once it has gone.
    using Transfer = std::optional<size_t>;
    static constexpr size_t maxParts = 64;
    static constexpr size_t readBytes = 256 * 1024;

    /// Either side may be absent.
    static std::unique_ptr<Conduit> over(Descriptor input, Descriptor output);
    static std::unique_ptr<Conduit> over(Descriptor socket);
    static std::unique_ptr<Conduit> standard();

    virtual bool hasInput() const = 0;
    virtual Transfer read(std::span<char, readBytes> buffer) = 0;
    virtual qsizetype unreadBytes() const = 0;
    virtual void awaitInput(bool awaits) = 0;

    virtual bool hasOutput() const = 0;
    virtual Transfer write(std::span<const std::string_view> parts) = 0;
    /// Whether closing would lose bytes that write() has taken.
    virtual bool isWriting() const { return false; }
    virtual void awaitRoom(bool awaits) = 0;
    virtual void closeOutput() = 0;

signals:
    void readable();
    void writable();
    /// Bytes that write() had taken could not be delivered.
    void outputLost();
};

} // namespace bk
