// A small HTTP/1.1 server that listens on 127.0.0.1 only. It keeps connections alive and bounds what it reads.
#pragma once

#include "base/platform/Result.h"
#include "transport/server/Exchange.h"

#include <QTcpServer>
#include <QUrl>

#include <functional>

namespace bk::loopback {

class HttpServer {
public:
    /// Called once a request has arrived in full. It may answer later.
    using Handler = std::function<void(Exchange&)>;

    static constexpr qsizetype maxHeadBytes = 64 << 10;

    /// A larger body is refused with 413, unread. One without a Content-Length is refused with 411.
    explicit HttpServer(Handler handler, qsizetype maxBodyBytes = 1 << 20);

    /// Port 0 takes any free one.
    Result<> listen(quint16 port = 0);
    /// Stops listening and cuts every connection. port() and url() stay as they were.
    void close();

    quint16 port() const { return port_; }
    QUrl url(const QString& path) const;

private:
    Handler handler_;
    QTcpServer listener_;
    quint16 port_ = 0;
};

} // namespace bk::loopback
