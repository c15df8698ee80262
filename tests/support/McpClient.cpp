#include "tests/support/McpClient.h"

#include "base/platform/Bytes.h"
#include "tests/support/Waiting.h"

#include <QTest>

namespace bk::test {

McpClient::McpClient(QProcess& process) : QObject(&process), process_(process)
{
    connect(&process, &QProcess::readyReadStandardOutput, this, [this] {
        const QByteArray bytes = process_.readAllStandardOutput();
        std::string_view rest = viewOf(bytes);
        while (const auto line = reader_.next(rest))
            receive(line->text);
    });
    connect(&process, &QProcess::finished, this, [this] { QVERIFY2(!reader_.finish(), "stdout ends mid-line"); });
}

void McpClient::sendLine(const QByteArray& line)
{
    process_.write(line + '\n');
}

Json McpClient::request(Method method, const Json& params)
{
    Json id = Json::number(++lastId_);
    sendLine(Message::request(id, method, params).json().bytes());
    return id;
}

Json McpClient::startCall(std::string_view tool, const Json& arguments)
{
    return request(Method::CallTool, Json::object({{"name", Json::string(tool)}, {"arguments", arguments}}));
}

Json McpClient::startEcho(const QString& text)
{
    return startCall("echo", Json::object({{"text", Json::text(text)}}));
}

Message McpClient::replyTo(const Json& id)
{
    if (eventually([&] { return hasReplyTo(id) || process_.state() == QProcess::NotRunning; }) && hasReplyTo(id))
        return replies_.at(idKey(id));
    const QByteArray failure = "no reply to " + id.bytes() + "; stderr: " + process_.readAllStandardError();
    QTest::qFail(failure.constData(), __FILE__, __LINE__);
    return {};
}

bool McpClient::handshake()
{
    const Json params =
        R"({"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}})"_json;
    if (!replyTo(request(Method::Initialize, params)).result())
        return false;
    sendLine(Message::notification(Method::Initialized).json().bytes());
    return true;
}

bool McpClient::ping()
{
    return replyTo(request(Method::Ping)).result().isObject();
}

void McpClient::receive(const QByteArray& line)
{
    const Message message = messageIn(line);
    QVERIFY2(message.json()["jsonrpc"].toString() == "2.0", ("not JSON-RPC: " + line.left(200)).constData());
    received_.push_back(message);
    if (message.isResponse() && message.id().type() != Json::Type::Null) {
        const bool isFirst = replies_.emplace(idKey(message.id()), message).second;
        QVERIFY2(isFirst, ("a second reply: " + line.left(200)).constData());
    }
}

} // namespace bk::test
