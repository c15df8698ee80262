// Makes one TCP connection without blocking the event loop. Destroying the connector gives the attempt up.
#pragma once

#include "base/platform/Stream.h"

#include <functional>
#include <future>

namespace bk {

class TcpConnector {
public:
    struct Error {
        /// The machine answered, and nobody listens on the port.
        bool wasRefused = false;
        QString text;
    };
    using Outcome = std::expected<Descriptor, Error>;
    /// Runs once, from the event loop. It may destroy the connector.
    using Handler = std::function<void(Outcome)>;

    /// Tries each of the host's addresses in turn.
    TcpConnector(const QString& host, quint16 port, Handler handler);

private:
    std::future<Outcome> outcome_;
    std::unique_ptr<Stream> finished_;
};

} // namespace bk
