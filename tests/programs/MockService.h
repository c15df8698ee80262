// A plain JSON-RPC service inside the test, on HTTP, TCP or a Unix socket, and a manifest for it.
#pragma once

#include "base/protocol/Message.h"
#include "transport/server/HttpServer.h"

#include <QLocalServer>
#include <QTemporaryDir>

namespace bk::test {

class MockService {
public:
    /// The way back to whoever made a call. A socket has no use for the status.
    struct Caller {
        std::function<void(const QByteArray& text, int status)> send;
        std::function<void()> cut;
    };
    /// Returns whether it has dealt with the call.
    using Script = std::function<bool(const Message& call, const Caller& caller)>;

    static constexpr const char* token = "open-sesame";
    static constexpr qsizetype limit = 5000;

    /// Starts listening. `scheme` is http, tcp or unix.
    explicit MockService(QString scheme);

    void start();
    /// Cuts every connection too.
    void stop();

    /// The path of a manifest with the read-only tool `read`, the tool `write` and a resource template for each.
    /// It presents ${TOKEN}, in a header or a login.
    QString manifest() const;

    /// Without a script, a call's result is its params.
    Script script;
    /// Logins are not among them.
    std::vector<Message> calls;
    loopback::HeaderMap lastHeaders;

private:
    QString url() const;
    void serveHttp(loopback::Exchange& exchange);
    void serveLines(QIODevice* socket);
    void serve(const Message& call, const Caller& caller);

    QString scheme_;
    QTemporaryDir folder_;
    loopback::HttpServer http_;
    QTcpServer tcp_;
    QLocalServer local_;
    quint16 port_ = 0;
};

} // namespace bk::test
