#include "tests/support/MockServer.h"

#include "tests/support/Messages.h"

#include <QTest>

namespace bk::test {

MockServer::MockServer() : http_([this](loopback::Exchange& exchange) { serve(exchange); }, maxMessageBytes)
{
    tools["echo"] = [this](const Message& call, loopback::Exchange& exchange) {
        send(exchange, Message::reply(call.id(), textResult(call.param("arguments")["text"].toText())).json().bytes());
    };
    start();
}

void MockServer::stop()
{
    http_.close();
    forgetSessions();
    receipts_.clear();
    eventStream_.clear();
}

void MockServer::start()
{
    const Result<> listening = http_.listen(http_.port());
    QVERIFY2(listening, listening ? "" : qPrintable(listening.error()));
}

void MockServer::send(loopback::Exchange& exchange, const QByteArray& message, loopback::HeaderMap headers) const
{
    if (repliesAsEvents) {
        exchange.beginEvents(std::move(headers));
        exchange.writeEvent(message);
        exchange.end();
    } else {
        headers.insert("Content-Type", "application/json");
        exchange.respond(200, std::move(headers), message);
    }
}

std::vector<MockServer::Receipt> MockServer::callsOf(std::string_view tool) const
{
    std::vector<Receipt> calls;
    std::ranges::copy_if(receipts_, std::back_inserter(calls), [tool](const Receipt& receipt) {
        return receipt.message.method() == Method::CallTool && receipt.message.param("name").toString() == tool;
    });
    return calls;
}

QStringList MockServer::echoed() const
{
    QStringList texts;
    for (const Receipt& call : callsOf("echo"))
        texts += call.message.param("arguments")["text"].toText();
    return texts;
}

void MockServer::serve(loopback::Exchange& exchange)
{
    const loopback::HttpRequest& request = exchange.request();
    const Message message = messageIn(request.body);
    if (intercept && intercept(message, exchange))
        return;
    const QByteArray session = request.headers.value("mcp-session-id");
    if (message.method() != Method::Initialize && !sessions_.contains(session))
        return exchange.respondWithText(lostSessionStatus, "Who are you?");

    if (request.method == "GET") {
        eventStream_ = &exchange;
        return exchange.beginEvents();
    }
    if (request.method == "DELETE") {
        sessions_.removeOne(session);
        return exchange.respond(200);
    }
    QVERIFY2(message.json(), ("not JSON-RPC: " + request.body.left(200)).constData());
    receipts_.push_back({message, request.headers, exchange.reusesConnection()});
    if (message.isRequest())
        answer(message, exchange);
    else
        exchange.respond(202);
}

void MockServer::answer(const Message& request, loopback::Exchange& exchange)
{
    if (request.method() == Method::CallTool)
        return tools.at(request.param("name").toString())(request, exchange);

    Json result = "{}"_json;
    loopback::HeaderMap headers;
    if (request.method() == Method::Initialize) {
        sessions_ += "session-" + QByteArray::number(++sessionsMade_);
        headers.insert("Mcp-Session-Id", sessions_.last());
        result = R"({"capabilities":{"tools":{},"logging":{}},"serverInfo":{"name":"mock","version":"1"}})"_json.with(
            "protocolVersion", request.param("protocolVersion"));
    } else if (request.method() == Method::ListTools) {
        std::vector<Json> list;
        list.reserve(tools.size());
        for (const auto& [name, script] : tools)
            list.push_back(R"({"inputSchema":{"type":"object"}})"_json.with("name", Json::string(name)));
        result = Json::object({{"tools", Json::array(list)}});
    }
    send(exchange, Message::reply(request.id(), result).json().bytes(), headers);
}

} // namespace bk::test
