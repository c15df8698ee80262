// What `bridge` does when its server restarts, forgets it, refuses a call or cuts one off.
#include "tests/support/MockServer.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"
#include "tests/support/World.h"

#include <QTest>

namespace bk::test {

class OutageTest : public QObject {
    Q_OBJECT
private slots:
    void replaysTheHandshakeAfterARestart();
    void resendsACallOnANewSession_data();
    void resendsACallOnANewSession();
    void waitsForAServerThatStartsLate();
    void dropsTheOldestOfAFullBufferWithAnError();
    void neverRunsACallThatWaitedTooLong();
    void aRejectedCallLeavesTheSessionUp_data();
    void aRejectedCallLeavesTheSessionUp();
    void retriesACallThatABusyServerTurnedAway();
    void neverRepeatsACallThatMayHaveRun_data();
    void neverRepeatsACallThatMayHaveRun();
    void givesUpWhenAFlagSaysSo();
    void givesUpWhenTheEnvironmentSaysSo();
    void endOfInputDuringBackoffIsASuccess();
};

namespace {

using Mishap = void (*)(loopback::Exchange&);

/// A bridge with a short backoff, and the server behind it.
struct Bridged {
    explicit Bridged(const QStringList& flags = {})
        : client(world.client(QStringList{"bridge", server.url(), "--initial-retry-interval", "20ms"} + flags))
    {
    }

    /// Ends with a call, which leaves the handshake complete and a connection idle.
    [[nodiscard]] bool connect()
    {
        return client.handshake() && eventually([this] { return server.eventStream() != nullptr; })
               && client.echo("first") == "first";
    }

    /// Returns once the bridge has answered a ping, which it must do without the server.
    [[nodiscard]] bool stopServer()
    {
        server.stop();
        return client.ping();
    }

    MockServer server;
    World world;
    McpClient& client;
};

} // namespace

void OutageTest::replaysTheHandshakeAfterARestart()
{
    Bridged f;
    QVERIFY(f.connect());
    QVERIFY(f.client.replyTo(f.client.request(Method::SetLevel, R"({"level":"debug"})"_json)).result());
    const Json introduction = f.server.receipts().front().message.params();

    QVERIFY(f.stopServer());
    const Json id = f.client.startEcho("again");
    f.server.start();

    QCOMPARE(textOf(f.client.replyTo(id)), "again");
    QStringList methods;
    for (const MockServer::Receipt& receipt : f.server.receipts())
        methods += receipt.message.json()["method"].toText();
    QCOMPARE(methods.mid(0, 3), (QStringList{"initialize", "notifications/initialized", "logging/setLevel"}));
    QCOMPARE(f.server.receipts().front().message.params().bytes(), introduction.bytes());
    QCOMPARE(f.server.echoed(), QStringList{"again"});
    QVERIFY(eventually([&] { return f.server.eventStream() != nullptr; }));
}

void OutageTest::resendsACallOnANewSession_data()
{
    QTest::addColumn<int>("status");
    QTest::newRow("404, as specified") << 404;
    QTest::newRow("400, as many servers have it") << 400;
}

void OutageTest::resendsACallOnANewSession()
{
    QFETCH(int, status);
    Bridged f;
    f.server.lostSessionStatus = status;
    QVERIFY(f.connect());

    f.server.forgetSessions();
    QCOMPARE(f.client.echo("second"), "second");
    QCOMPARE(f.server.echoed(), (QStringList{"first", "second"}));
    QCOMPARE(f.server.sessionCount(), 1);
}

void OutageTest::waitsForAServerThatStartsLate()
{
    MockServer server;
    server.stop();
    World world;
    McpClient& client = world.client({"bridge", server.url(), "--initial-retry-interval=20ms"});
    QVERIFY(client.ping());

    server.start();
    QVERIFY(client.handshake());
    QCOMPARE(client.echo("at last"), "at last");
}

void OutageTest::dropsTheOldestOfAFullBufferWithAnError()
{
    constexpr int capacity = 64;
    constexpr int excess = 3;
    Bridged f;
    QVERIFY(f.connect());
    QVERIFY(f.stopServer());

    std::vector<Json> ids;
    ids.reserve(capacity + excess);
    for (int call = 0; call < capacity + excess; ++call)
        ids.push_back(f.client.startEcho(QString::number(call)));
    for (int call = 0; call < excess; ++call)
        QVERIFY(isToolError(f.client.replyTo(ids[call])));

    f.server.start();
    for (int call = excess; call < capacity + excess; ++call)
        QCOMPARE(textOf(f.client.replyTo(ids[call])), QString::number(call));
    QCOMPARE(f.server.echoed().size(), capacity);
}

void OutageTest::neverRunsACallThatWaitedTooLong()
{
    Bridged f({"--max-wait", "1s"});
    QVERIFY(f.connect());
    QVERIFY(f.stopServer());

    QVERIFY(isToolError(f.client.replyTo(f.client.startEcho("stale"))));
    f.server.start();
    QVERIFY(eventually([&] { return f.server.eventStream() != nullptr; }));
    QCOMPARE(f.client.echo("fresh"), "fresh");
    QCOMPARE(f.server.echoed(), QStringList{"fresh"});
}

void OutageTest::aRejectedCallLeavesTheSessionUp_data()
{
    QTest::addColumn<int>("status");
    for (const int status : {200, 400, 413, 500})
        QTest::addRow("%d", status) << status;
}

void OutageTest::aRejectedCallLeavesTheSessionUp()
{
    QFETCH(int, status);
    Bridged f;
    f.server.tools["picky"] = [status](const Message&, loopback::Exchange& exchange) {
        exchange.respondWithText(status, "not on a Tuesday");
    };
    QVERIFY(f.connect());

    const Message reply = f.client.call("picky");
    QVERIFY(isToolError(reply));
    VERIFY_CONTAINS(textOf(reply), "not on a Tuesday");
    QCOMPARE(f.client.echo("next"), "next");
    QCOMPARE(f.server.callsOf("picky").size(), 1U);
    QCOMPARE(f.server.callsOf("echo").back().headers.value("mcp-session-id"), "session-1");
}

void OutageTest::retriesACallThatABusyServerTurnedAway()
{
    Bridged f;
    f.server.tools["busy"] = [&f](const Message& call, loopback::Exchange& exchange) {
        if (f.server.callsOf("busy").size() == 1)
            exchange.respond(429);
        else
            f.server.tools["echo"](call, exchange);
    };
    QVERIFY(f.connect());

    QCOMPARE(textOf(f.client.call("busy", R"({"text":"served"})"_json)), "served");
    QCOMPARE(f.server.callsOf("busy").size(), 2U);
}

void OutageTest::neverRepeatsACallThatMayHaveRun_data()
{
    QTest::addColumn<Mishap>("mishap");
    QTest::newRow("cut before any reply") << +[](loopback::Exchange& exchange) { exchange.cut(); };
    QTest::newRow("cut within the reply") << +[](loopback::Exchange& exchange) {
        exchange.begin(200, {{"Content-Type", "application/json"}});
        exchange.write(R"({"jsonrpc":)");
        exchange.cut();
    };
    QTest::newRow("a stream that ends empty") << +[](loopback::Exchange& exchange) {
        exchange.beginEvents();
        exchange.end();
    };
    QTest::newRow("a gateway's timeout") << +[](loopback::Exchange& exchange) { exchange.respond(504); };
}

void OutageTest::neverRepeatsACallThatMayHaveRun()
{
    QFETCH(Mishap, mishap);
    Bridged f;
    f.server.tools["charge"] = [mishap](const Message&, loopback::Exchange& exchange) { mishap(exchange); };
    QVERIFY(f.connect());

    const Message reply = f.client.call("charge");
    QVERIFY(isToolError(reply));
    VERIFY_CONTAINS(textOf(reply), "may have run");
    QCOMPARE(f.client.echo("next"), "next");
    QCOMPARE(f.server.callsOf("charge").size(), 1U);
    // Only on a reused connection would an HTTP library send it again by itself.
    QVERIFY(f.server.callsOf("charge").front().reusedConnection);
}

void OutageTest::givesUpWhenAFlagSaysSo()
{
    Bridged f({"--max-disconnected-time", "1s"});
    QVERIFY(f.connect());
    QVERIFY(f.stopServer());

    QVERIFY(isToolError(f.client.replyTo(f.client.startEcho("in vain"))));
    QCOMPARE(outcomeOf(f.client.process()).code, 1);
}

void OutageTest::givesUpWhenTheEnvironmentSaysSo()
{
    MockServer server;
    server.stop();
    World world;
    world.environment.insert("MCP_BRIDGE_MAX_DISCONNECTED_TIME", "50ms");
    McpClient& client = world.client({"bridge", server.url()});

    QVERIFY(!client.handshake());
    QCOMPARE(outcomeOf(client.process()).code, 1);
}

void OutageTest::endOfInputDuringBackoffIsASuccess()
{
    Bridged f({"--initial-retry-interval", "1h"});
    QVERIFY(f.connect());
    QVERIFY(f.stopServer());

    const Json id = f.client.startEcho("too late");
    f.client.process().closeWriteChannel();
    QCOMPARE(outcomeOf(f.client.process()).code, 0);
    QVERIFY(isToolError(f.client.replyTo(id)));
}

const Suite<OutageTest> outageSuite;

} // namespace bk::test

#include "OutageTest.moc"
