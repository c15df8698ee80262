#include "tests/programs/MockService.h"

#include "tests/support/Messages.h"
#include "tests/support/Scratch.h"

#include <QLocalSocket>
#include <QTcpSocket>
#include <QTest>

namespace bk::test {

MockService::MockService(QString scheme)
    : scheme_(std::move(scheme)), http_([this](loopback::Exchange& exchange) { serveHttp(exchange); })
{
    QObject::connect(&tcp_, &QTcpServer::newConnection, [this] { serveLines(tcp_.nextPendingConnection()); });
    QObject::connect(&local_, &QLocalServer::newConnection, [this] { serveLines(local_.nextPendingConnection()); });
    start();
}

void MockService::start()
{
    if (scheme_ == "http") {
        QVERIFY(http_.listen(http_.port()));
    } else if (scheme_ == "tcp") {
        QVERIFY(tcp_.listen(QHostAddress::LocalHost, port_));
        port_ = tcp_.serverPort();
    } else {
        QVERIFY(local_.listen(folder_.filePath("socket")));
    }
}

void MockService::stop()
{
    http_.close();
    tcp_.close();
    local_.close();
    qDeleteAll(tcp_.findChildren<QTcpSocket*>(Qt::FindDirectChildrenOnly));
    qDeleteAll(local_.findChildren<QLocalSocket*>(Qt::FindDirectChildrenOnly));
}

QString MockService::url() const
{
    if (scheme_ == "http")
        return http_.url("/rpc").toString();
    return scheme_ == "tcp" ? QString("tcp://localhost:%1").arg(port_) : "unix://" + folder_.filePath("socket");
}

QString MockService::manifest() const
{
    const Json tool = R"({"description":"A tool.","params":{"key":{"$arg":"key"}},"inputSchema":{"type":"object",
        "properties":{"key":{"type":"string"}},"required":["key"]}})"_json;
    const auto named = [&tool](std::string_view name) {
        return tool.with("name", Json::string(name)).with("method", Json::string(name));
    };
    const bool isHttp = scheme_ == "http";
    const Json manifest = Json::object({
        {"name", R"("store")"_json},
        {"url", Json::text(url())},
        {"maxResponseBytes", Json::number(limit)},
        {"headers", isHttp ? R"({"Authorization":"Bearer ${TOKEN}"})"_json : Json()},
        {"login", isHttp ? Json() : R"({"method":"auth","params":{"token":"${TOKEN}"}})"_json},
        {"tools", Json::array({named("read").with("annotations", R"({"readOnlyHint":true})"_json), named("write")})},
        {"resources", R"([{"name":"item","uriTemplate":"store://item/{key}","tool":"read"},
                          {"name":"ticket","uriTemplate":"store://ticket/{key}","tool":"write"}])"_json},
    });
    const QString path = folder_.filePath("store.json");
    putFile(path, manifest.bytes());
    return path;
}

void MockService::serveHttp(loopback::Exchange& exchange)
{
    lastHeaders = exchange.request().headers;
    const auto send = [exchange = QPointer(&exchange)](const QByteArray& text, int status) {
        exchange->begin(status, {{"Content-Type", "application/json"}});
        exchange->write(text);
        exchange->end();
    };
    serve(messageIn(exchange.request().body), {send, [&exchange] { exchange.cut(); }});
}

void MockService::serveLines(QIODevice* socket)
{
    // As in services that tell every connection of their jobs, a notification comes before each reply.
    const Caller caller{[socket](const QByteArray& text, int /*status*/) {
                            socket->write(R"({"jsonrpc":"2.0","method":"progress","params":{"id":1}})");
                            socket->write('\n' + text + '\n');
                        },
                        [socket] { socket->close(); }};
    QObject::connect(socket, &QIODevice::readyRead, [this, socket, caller, isKnown = false]() mutable {
        while (socket->isOpen() && socket->canReadLine()) {
            const Message call = messageIn(socket->readLine());
            if (std::exchange(isKnown, true)) {
                serve(call, caller);
            } else if (call.param("token").toString() == token) {
                caller.send(Message::reply(call.id(), "{}"_json).json().bytes(), 0);
            } else {
                const QString words = "bad token " + call.param("token").toText();
                caller.send(Message::errorReply(call.id(), RpcError::InvalidRequest, words).json().bytes(), 0);
                caller.cut();
            }
        }
    });
}

void MockService::serve(const Message& call, const Caller& caller)
{
    calls.push_back(call);
    if (!script || !script(call, caller))
        caller.send(Message::reply(call.id(), call.params()).json().bytes(), 200);
}

} // namespace bk::test
