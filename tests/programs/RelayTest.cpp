// What `bridge` passes between a client and a server that is well.
#include "tests/support/MockServer.h"
#include "tests/support/Suite.h"
#include "tests/support/World.h"

#include <QTest>

namespace bk::test {

class RelayTest : public QObject {
    Q_OBJECT
private slots:
    void relaysBytesUntouched_data();
    void relaysBytesUntouched();
    void relaysALargeMessageBothWays_data() { relaysBytesUntouched_data(); }
    void relaysALargeMessageBothWays();
    void readsAnEventStreamHoweverItIsLaidOut();
    void deliversProgressWhileTheCallIsStillOpen();
    void aSlowCallHoldsUpNoOther();
    void relaysTheServersQuestionAndItsAnswer();
    void nothingOfACancelledCallReachesTheClient();
    void sendsHeadersWithVariablesExpandedAndLogsNoValue();
    void aProxyVariableDoesNotCaptureLoopback();
    void answersBadLinesAndGoesOn();
    void answersWhatItHasThenEndsTheSessionAtEndOfInput();
};

void RelayTest::relaysBytesUntouched_data()
{
    QTest::addColumn<bool>("asEvents");
    QTest::newRow("JSON") << false;
    QTest::newRow("event stream") << true;
}

void RelayTest::relaysBytesUntouched()
{
    QFETCH(bool, asEvents);
    const QByteArray odd = R"({"z": 18446744073709551617,"a":[1.10,-0.0,1E+2],"\u0041":"é\/\ud83d\ude00","z":null})";
    const auto call = [&odd](const Json& id) -> QByteArray {
        return R"({"params":{"name":"odd","arguments":)" + odd + R"(},"method":"tools/call","id":)" + id.bytes()
               + R"(,"jsonrpc":"2.0"})";
    };
    const auto reply = [&odd](const Json& id) -> QByteArray {
        return R"({"result":{"content":[],"structuredContent":)" + odd + R"(}, "id":)" + id.bytes()
               + R"(,"jsonrpc":"2.0"})";
    };
    MockServer server;
    server.repliesAsEvents = asEvents;
    server.tools["odd"] = [&](const Message& got, loopback::Exchange& exchange) {
        server.send(exchange, reply(got.id()));
    };
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    QVERIFY(client.handshake());

    const Json id = "9007199254740993"_json;
    client.sendLine(call(id));
    QCOMPARE(client.replyTo(id).json().bytes(), reply(id));
    const Message received = server.callsOf("odd").at(0).message;
    QCOMPARE(received.json().bytes(), call(received.id()));
}

void RelayTest::relaysALargeMessageBothWays()
{
    QFETCH(bool, asEvents);
    MockServer server;
    server.repliesAsEvents = asEvents;
    World world;
    McpClient& client = world.client({"bridge", server.url(), "--max-result-bytes", "0"});
    QVERIFY(client.handshake());

    QString text;
    for (int line = 0; line < 400'000; ++line)
        text += QString::number(line) + " € \"\n";
    QVERIFY(client.echo(text) == text);
}

void RelayTest::readsAnEventStreamHoweverItIsLaidOut()
{
    MockServer server;
    server.tools["spread"] = [](const Message& call, loopback::Exchange& exchange) {
        const QByteArray body = ": hello\r\n\r\nid: 1\r\ndata:\r\n\r\nevent: message\r\ndata: {\"jsonrpc\":\"2.0\",\r\n"
                                "data: \"id\":"
                                + call.id().bytes() + ",\r\ndata:\"result\":{\"content\":[]}}\r\n\r\n";
        exchange.beginEvents();
        for (const char byte : body)
            exchange.write(QByteArray(1, byte));
        exchange.end();
    };
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    QVERIFY(client.handshake());

    QCOMPARE(client.call("spread").result().bytes(), R"({"content":[]})");
}

void RelayTest::deliversProgressWhileTheCallIsStillOpen()
{
    const Message progress = Message::notification(Method::Progress, R"({"progressToken":"t","progress":1})"_json);
    MockServer server;
    server.tools["slow"] = [&](const Message&, loopback::Exchange& exchange) {
        exchange.beginEvents();
        exchange.writeEvent(progress.json().bytes());
    };
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    QVERIFY(client.handshake());

    const Json id = client.request(Method::CallTool, R"({"name":"slow","_meta":{"progressToken":"t"}})"_json);
    QVERIFY(eventually([&] { return client.received().back().json() == progress.json(); }));
    QVERIFY(!client.hasReplyTo(id));
}

void RelayTest::aSlowCallHoldsUpNoOther()
{
    constexpr size_t slowCalls = 20;
    MockServer server;
    server.tools["hang"] = [](const Message&, loopback::Exchange&) {};
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    QVERIFY(client.handshake());

    for (size_t call = 0; call < slowCalls; ++call)
        client.startCall("hang");
    QCOMPARE(client.echo("quick"), "quick");
    QVERIFY(eventually([&] { return server.callsOf("hang").size() == slowCalls; }));
}

void RelayTest::relaysTheServersQuestionAndItsAnswer()
{
    MockServer server;
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    QVERIFY(client.handshake());
    QVERIFY(eventually([&] { return server.eventStream() != nullptr; }));

    server.eventStream()->writeEvent(R"({"jsonrpc":"2.0","id":"question","method":"roots/list"})");
    QVERIFY(eventually([&] { return client.received().back().isRequest(); }));
    client.sendLine(Message::reply(client.received().back().id(), R"({"roots":[]})"_json).json().bytes());
    QVERIFY(eventually([&] { return server.receipts().back().message.isResponse(); }));
    QCOMPARE(server.receipts().back().message.id().toText(), "question");
}

void RelayTest::nothingOfACancelledCallReachesTheClient()
{
    MockServer server;
    QPointer<loopback::Exchange> held;
    server.tools["hang"] = [&](const Message&, loopback::Exchange& exchange) { held = &exchange; };
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    QVERIFY(client.handshake());
    const Json id = client.startCall("hang");
    QVERIFY(eventually([&] { return !held.isNull(); }));

    client.sendLine(Message::cancellation(id, "changed my mind").json().bytes());
    QVERIFY(eventually([&] { return server.receipts().back().message.method() == Method::Cancelled; }));
    if (held)
        server.send(*held, Message::reply(id, R"({"content":[]})"_json).json().bytes());
    QCOMPARE(client.echo("next"), "next");
    QVERIFY(!client.hasReplyTo(id));
}

void RelayTest::sendsHeadersWithVariablesExpandedAndLogsNoValue()
{
    MockServer server;
    server.tools["blab"] = [](const Message&, loopback::Exchange& exchange) {
        exchange.respondWithText(500, "cannot use " + exchange.request().headers.value("authorization"));
    };
    World world;
    world.environment.insert("TOKEN", "open-sesame");
    McpClient& client = world.client(
        {"bridge", "--header", "X-Team: blue", server.url(), "--header", "Authorization: Bearer ${TOKEN}"});
    QVERIFY(client.handshake());

    const QString error = textOf(client.call("blab"));
    QVERIFY2(error.contains("cannot use") && !error.contains("open-sesame"), qPrintable(error));
    for (const MockServer::Receipt& receipt : server.receipts()) {
        QCOMPARE(receipt.headers.value("authorization"), "Bearer open-sesame");
        QCOMPARE(receipt.headers.value("x-team"), "blue");
    }
    client.process().closeWriteChannel();
    QVERIFY(!outcomeOf(client.process()).err.contains("open-sesame"));
}

void RelayTest::aProxyVariableDoesNotCaptureLoopback()
{
    MockServer server;
    loopback::HttpServer proxy([](loopback::Exchange& exchange) { exchange.respondWithText(403, "captured"); });
    QVERIFY(proxy.listen());
    World world;
    world.environment.insert("http_proxy", proxy.url("").toString());
    McpClient& client = world.client({"bridge", server.url()});

    QVERIFY(client.handshake());
    QCOMPARE(client.echo("direct"), "direct");
}

void RelayTest::answersBadLinesAndGoesOn()
{
    MockServer server;
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    QVERIFY(client.handshake());

    client.sendLine("this is not JSON");
    client.sendLine("\r");
    client.sendLine(R"({"some":"object"})");
    QCOMPARE(client.echo("still here"), "still here");
    QCOMPARE(client.received().size(), 4U);
    QCOMPARE(client.received()[1].error()["code"].bytes(), "-32700");
    QCOMPARE(client.received()[2].error()["code"].bytes(), "-32600");
}

void RelayTest::answersWhatItHasThenEndsTheSessionAtEndOfInput()
{
    MockServer server;
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    QVERIFY(client.handshake());

    const Json id = client.startEcho("last words");
    client.process().closeWriteChannel();
    QCOMPARE(outcomeOf(client.process()).code, 0);
    QCOMPARE(textOf(client.replyTo(id)), "last words");
    QCOMPARE(server.sessionCount(), 0);
}

const Suite<RelayTest> relaySuite;

} // namespace bk::test

#include "RelayTest.moc"
