// A Streamable HTTP MCP server inside the test, which records what it gets and misbehaves on request.
#pragma once

#include "base/protocol/Message.h"
#include "transport/server/HttpServer.h"

#include <QPointer>

#include <map>

namespace bk::test {

class MockServer {
public:
    using Script = std::function<void(const Message& call, loopback::Exchange& exchange)>;

    struct Receipt {
        Message message;
        loopback::HeaderMap headers;
        bool reusedConnection = false;
    };

    /// Starts listening, with the one tool `echo`.
    MockServer();

    QString url() const { return http_.url("/mcp").toString(); }

    /// Cuts every connection, and forgets the sessions and the receipts.
    void stop();
    /// Listens on the same port again.
    void start();
    /// Leaves the connections open, as a proxy in front of a restarted server does.
    void forgetSessions() { sessions_.clear(); }
    qsizetype sessionCount() const { return sessions_.size(); }

    /// Sends a message as a whole response, in the form that `repliesAsEvents` asks for.
    void send(loopback::Exchange& exchange, const QByteArray& message, loopback::HeaderMap headers = {}) const;
    /// The newest event stream that is open, or null.
    loopback::Exchange* eventStream() const { return eventStream_; }

    /// The messages that it accepted, in order. One for a lost session is not among them.
    const std::vector<Receipt>& receipts() const { return receipts_; }
    std::vector<Receipt> callsOf(std::string_view tool) const;
    /// The `text` of each call of `echo`.
    QStringList echoed() const;

    std::map<std::string, Script> tools;
    /// Sees every request first, and returns whether it has dealt with it. The message is empty for a GET.
    std::function<bool(const Message& message, loopback::Exchange& exchange)> intercept;
    bool repliesAsEvents = false;
    int lostSessionStatus = 404;

private:
    void serve(loopback::Exchange& exchange);
    void answer(const Message& request, loopback::Exchange& exchange);

    QByteArrayList sessions_;
    int sessionsMade_ = 0;
    std::vector<Receipt> receipts_;
    QPointer<loopback::Exchange> eventStream_;
    loopback::HttpServer http_;
};

} // namespace bk::test
