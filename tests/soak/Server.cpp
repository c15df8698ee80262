#include "tests/soak/Server.h"

#include "base/platform/Program.h"
#include "base/platform/Time.h"
#include "base/protocol/LineStream.h"
#include "tests/soak/Tools.h"
#include "tests/support/Messages.h"
#include "transport/server/HttpServer.h"

#include <QCoreApplication>
#include <QSet>
#include <QTimer>
#include <QUuid>

namespace bk::soak {
namespace {

using loopback::Exchange;
using test::messageIn;

class Server : public QObject {
public:
    Server(QString name, Transport transport) : name_(std::move(name)), transport_(transport)
    {
        connect(&stdio_, &LineStream::lineReceived, this, [this](const Line& line) {
            if (transport_ != Transport::Stdio)
                status_ = line.text.toInt();
            else if (const Message message = messageIn(line.text); message.isRequest())
                answer(message, *this, [this](const Message& reply) { stdio_.write(reply.json()); });
        });
        connect(&stdio_, &LineStream::ended, &QCoreApplication::quit);
        program::onTermination([this] {
            status_ = 503;
            QTimer::singleShot(50ms, &QCoreApplication::quit);
        });
    }

    Result<> listen(quint16 port) { return transport_ == Transport::Stdio ? Result<>() : http_.listen(port); }

private:
    void serveHttp(Exchange& exchange)
    {
        const loopback::HttpRequest& request = exchange.request();
        const Message message = messageIn(request.body);
        if (status_ != 200)
            return exchange.respond(status_, {}, "no healthy upstream");
        QByteArray session = request.headers.value("mcp-session-id");
        if (message.method() == Method::Initialize)
            sessions_ += session = QUuid::createUuid().toByteArray(QUuid::Id128);
        if (transport_ != Transport::JsonRpc && !sessions_.contains(session))
            return exchange.respondWithText(404, "Who are you?");
        if (request.method == "GET")
            return transport_ == Transport::HttpEvents ? exchange.beginEvents() : exchange.respond(405);
        if (request.method == "DELETE")
            sessions_.remove(session);
        if (!message.isRequest())
            return exchange.respond(202);

        if (transport_ == Transport::HttpEvents)
            exchange.beginEvents({{"Mcp-Session-Id", session}});
        answer(message, exchange, [this, &exchange, session](const Message& reply) {
            const QByteArray bytes = reply.json().bytes();
            if (transport_ == Transport::HttpEvents) {
                exchange.writeEvent(bytes);
                if (reply.isResponse())
                    exchange.end();
            } else if (reply.isResponse()) {
                exchange.respond(200, {{"Content-Type", "application/json"}, {"Mcp-Session-Id", session}}, bytes);
            }
        });
    }

    /// A tool runs at once, and its reply is late by `delay`. It is sent even after a cancel, as many servers do.
    void answer(const Message& request, const QObject& context, const MessageSink& send) const
    {
        const bool isPlain = transport_ == Transport::JsonRpc;
        if (!isPlain && request.method() != Method::CallTool)
            return send(Message::reply(request.id(), describe(request)));
        const Json arguments = isPlain ? request.params() : request.param("arguments");
        Json result = run((isPlain ? request.methodName() : request.param("name")).toString(), arguments);
        if (!isPlain)
            result = textResult(QString::fromUtf8(result.bytes()));
        if (const Json token = request.progressToken()) {
            send(Message::notification(Method::Progress,
                                       Json::object({{"progressToken", token}, {"progress", arguments["id"]}})));
        }
        const auto finish = [send, reply = Message::reply(request.id(), result)] { send(reply); };
        const Duration delay(integerOf(arguments["delay"]));
        delay > 0ms ? QTimer::singleShot(delay, &context, finish) : finish();
    }

    Json describe(const Message& request) const
    {
        if (request.method() == Method::Initialize) {
            return R"({"protocolVersion":"2025-06-18","capabilities":{"tools":{}}})"_json.with(
                "serverInfo", R"({"version":"1"})"_json.with("name", Json::text(name_)));
        }
        return request.method() == Method::ListTools ? Json().with("tools", toolList()) : "{}"_json;
    }

    Json run(const std::string& tool, const Json& arguments) const
    {
        const qint64 id = integerOf(arguments["id"]);
        if (tool == "write")
            enterInLedger(id);
        if (tool != "records")
            return receiptOf(name_, id);
        std::vector<Json> records(integerOf(arguments["count"]));
        std::ranges::generate(records, [id, index = 0]() mutable { return recordOf(id, index++); });
        return Json::array(records);
    }

    QString name_;
    Transport transport_;
    int status_ = 200;
    QSet<QByteArray> sessions_;
    LineStream stdio_{Stream::standard()};
    loopback::HttpServer http_{[this](Exchange& exchange) { serveHttp(exchange); }};
};

} // namespace

int serve(const QString& name, Transport transport, quint16 port)
{
    Server server(name, transport);
    if (const auto listening = server.listen(port); !listening)
        qFatal("%s", qPrintable(listening.error()));
    return QCoreApplication::exec();
}

} // namespace bk::soak
