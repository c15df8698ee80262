// What `bridge` makes of the ways in which real HTTP servers and their proxies differ and fail.
#include "tests/programs/TextReply.h"
#include "tests/support/MockServer.h"
#include "tests/support/Suite.h"
#include "tests/support/World.h"

#include <QTest>

namespace bk::test {

class HttpFaultTest : public QObject {
    Q_OBJECT
private slots:
    void resumesAReplyStreamWhereItBrokeOff_data();
    void resumesAReplyStreamWhereItBrokeOff();
    void aCallWhoseStreamCannotBeResumedIsNotSentAgain();
    void reopensTheEventStreamAndKeepsTheSession();
    void aServerWithoutAnEventStreamIsAskedOnce();
    void followsARedirectWithinTheOriginWithItsHeaders();
    void followsNoRedirectToAnotherOrigin();
    void quotesAnErrorPageWithoutItsMarkupOrOurSecrets();
    void doesNotWaitForAnErrorPageThatStalls();
    void anErrorThatMentionsALiveSessionIsPassedOn();
    void aBodyThatIsNotTheReplyFailsThatCallAlone_data();
    void aBodyThatIsNotTheReplyFailsThatCallAlone();
    void readsACompressedReply();
    void cutsOffAReplyThatInflatesPastTheLimit();
    void aHandshakeThatGets404IsTriedAgain();
    void findsTheOlderTransportAndSurvivesItsRestart();
    void sendsNothingToAnEndpointOfAnotherOrigin();
};

namespace {

using loopback::Exchange;

bool isGet(const Exchange& exchange)
{
    return exchange.request().method == "GET";
}

/// qCompress() puts the length before the zlib stream that HTTP calls deflate.
void respondDeflated(Exchange& exchange, const QByteArray& body)
{
    exchange.respond(200, {{"Content-Type", "application/json"}, {"Content-Encoding", "deflate"}},
                     qCompress(body, 1).sliced(4));
}

/// Makes the mock speak HTTP+SSE, with messages going to `endpoint`.
void speakSse(MockServer& server, const QByteArray& endpoint)
{
    server.intercept = [endpoint, stream = QPointer<Exchange>()](const Message& message, Exchange& exchange) mutable {
        if (isGet(exchange)) {
            stream = &exchange;
            exchange.beginEvents();
            exchange.write("event: endpoint\r\ndata: " + endpoint + "\r\n\r\n");
        } else if (exchange.request().path() != "/messages") {
            exchange.respond(405);
        } else {
            exchange.respond(stream ? 202 : 404);
            if (stream && message.isRequest())
                stream->writeEvent(textReply(message.id(), message.param("arguments")["text"].toText()));
        }
        return true;
    };
}

} // namespace

void HttpFaultTest::resumesAReplyStreamWhereItBrokeOff_data()
{
    QTest::addColumn<int>("silentResumptions");
    QTest::newRow("at once") << 0;
    QTest::newRow("after a resumption that stays silent") << 1;
}

void HttpFaultTest::resumesAReplyStreamWhereItBrokeOff()
{
    QFETCH(int, silentResumptions);
    MockServer server;
    Json id;
    server.tools["slow"] = [&id](const Message& call, Exchange& exchange) {
        id = call.id();
        exchange.beginEvents();
        exchange.write("id: first\nretry: 10\ndata:\n\n");
        exchange.end();
    };
    server.intercept = [&](const Message&, Exchange& exchange) {
        if (exchange.request().headers.value("last-event-id") != "first")
            return false;
        exchange.beginEvents();
        if (silentResumptions-- == 0)
            exchange.writeEvent(textReply(id, "resumed"));
        return true;
    };
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    QVERIFY(client.handshake());

    QCOMPARE(textOf(client.call("slow")), "resumed");
    QCOMPARE(server.callsOf("slow").size(), 1);
}

void HttpFaultTest::aCallWhoseStreamCannotBeResumedIsNotSentAgain()
{
    MockServer server;
    server.tools["charge"] = [&server](const Message&, Exchange& exchange) {
        exchange.beginEvents();
        exchange.write("id: first\ndata:\n\n");
        exchange.end();
        server.forgetSessions();
    };
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    QVERIFY(client.handshake());

    QVERIFY(textOf(client.call("charge")).contains("may have run"));
    QCOMPARE(client.echo("next"), "next");
    QCOMPARE(server.callsOf("charge").size(), 1);
}

void HttpFaultTest::reopensTheEventStreamAndKeepsTheSession()
{
    MockServer server;
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    QVERIFY(client.handshake());
    QVERIFY(eventually([&] { return server.eventStream() != nullptr; }));

    server.eventStream()->write("id: 41\ndata:\n\n");
    server.eventStream()->end();
    QVERIFY(eventually([&] {
        return server.eventStream() != nullptr && server.eventStream()->request().headers["last-event-id"] == "41";
    }));
    server.eventStream()->writeEvent(Message::notification(Method::ToolsChanged).json().bytes());
    QVERIFY(eventually([&] { return client.received().back().method() == Method::ToolsChanged; }));
    QCOMPARE(server.sessionCount(), 1);
}

void HttpFaultTest::aServerWithoutAnEventStreamIsAskedOnce()
{
    MockServer server;
    int gets = 0;
    server.intercept = [&gets](const Message&, Exchange& exchange) {
        if (isGet(exchange)) {
            ++gets;
            exchange.respond(404);
        }
        return isGet(exchange);
    };
    World world;
    McpClient& client = world.client({"bridge", server.url(), "--initial-retry-interval", "1ms"});
    QVERIFY(client.handshake());

    for (int call = 0; call < 50; ++call)
        QCOMPARE(client.echo("a"), "a");
    QCOMPARE(gets, 1);
    QCOMPARE(server.sessionCount(), 1);
}

void HttpFaultTest::followsARedirectWithinTheOriginWithItsHeaders()
{
    MockServer server;
    server.intercept = [](const Message&, Exchange& exchange) {
        const bool lacksSlash = exchange.request().path() == "/mcp";
        if (lacksSlash)
            exchange.respond(307, {{"Location", "/mcp/"}}, "Moved");
        return lacksSlash;
    };
    World world;
    McpClient& client = world.client({"bridge", server.url(), "--header", "Authorization: Bearer sesame"});
    QVERIFY(client.handshake());

    QCOMPARE(client.echo("moved"), "moved");
    QCOMPARE(server.callsOf("echo").at(0).headers["authorization"], "Bearer sesame");
}

void HttpFaultTest::followsNoRedirectToAnotherOrigin()
{
    MockServer server;
    MockServer other;
    bool wasReached = false;
    other.intercept = [&wasReached](const Message&, Exchange&) { return wasReached = true; };
    server.tools["away"] = [&other](const Message&, Exchange& exchange) {
        exchange.respond(308, {{"Location", other.url().toUtf8()}});
    };
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    QVERIFY(client.handshake());

    const QString error = textOf(client.call("away"));
    QVERIFY2(error.contains(other.url()) && error.contains("not run"), qPrintable(error));
    QVERIFY(!wasReached);
}

void HttpFaultTest::quotesAnErrorPageWithoutItsMarkupOrOurSecrets()
{
    MockServer server;
    server.tools["page"] = [](const Message&, Exchange& exchange) {
        exchange.respond(500, {},
                         "<html><head><style>p{}</style></head><body><h1>Oops</h1> at " + exchange.request().target);
    };
    World world;
    McpClient& client = world.client({"bridge", server.url() + "?key=swordfish"});
    QVERIFY(client.handshake());

    const QString error = textOf(client.call("page"));
    QVERIFY2(error.contains("HTTP 500, Oops at /mcp") && !error.contains("swordfish"), qPrintable(error));
}

void HttpFaultTest::doesNotWaitForAnErrorPageThatStalls()
{
    MockServer server;
    server.tools["stall"] = [](const Message&, Exchange& exchange) {
        exchange.begin(500, {});
        exchange.write("Something");
    };
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    QVERIFY(client.handshake());

    QVERIFY(textOf(client.call("stall")).contains("HTTP 500, Something"));
}

void HttpFaultTest::anErrorThatMentionsALiveSessionIsPassedOn()
{
    MockServer server;
    Message sent;
    server.tools["book"] = [&](const Message& call, Exchange& exchange) {
        sent = Message::errorReply(call.id(), RpcError::InvalidParams, "That yoga session is full");
        server.send(exchange, sent.json().bytes());
    };
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    QVERIFY(client.handshake());

    const Message reply = client.call("book");
    QCOMPARE(reply.json().bytes(), sent.withId(reply.id()).json().bytes());
    QCOMPARE(server.callsOf("book").size(), 1);
    QCOMPARE(server.sessionCount(), 1);
}

void HttpFaultTest::aBodyThatIsNotTheReplyFailsThatCallAlone_data()
{
    QTest::addColumn<QByteArray>("body");
    QTest::newRow("empty") << QByteArray();
    QTest::newRow("a login page") << QByteArray("<html>Please sign in</html>");
    QTest::newRow("another id") << textReply("999"_json, "wrong");
    QTest::newRow("no message") << QByteArray("{}");
    QTest::newRow("NaN") << QByteArray(R"({"jsonrpc":"2.0","id":2,"result":{"x":NaN}})");
}

void HttpFaultTest::aBodyThatIsNotTheReplyFailsThatCallAlone()
{
    QFETCH(QByteArray, body);
    MockServer server;
    server.tools["odd"] = [&](const Message&, Exchange& exchange) { server.send(exchange, body); };
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    QVERIFY(client.handshake());

    QVERIFY(isToolError(client.call("odd")));
    QCOMPARE(client.echo("next"), "next");
    QCOMPARE(server.sessionCount(), 1);
}

void HttpFaultTest::readsACompressedReply()
{
    MockServer server;
    server.tools["packed"] = [](const Message& call, Exchange& exchange) {
        respondDeflated(exchange, textReply(call.id(), "unpacked"));
    };
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    QVERIFY(client.handshake());

    QCOMPARE(textOf(client.call("packed")), "unpacked");
}

void HttpFaultTest::cutsOffAReplyThatInflatesPastTheLimit()
{
    MockServer server;
    server.tools["huge"] = [](const Message&, Exchange& exchange) {
        respondDeflated(exchange, QByteArray(maxMessageBytes + 1, ' '));
    };
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    QVERIFY(client.handshake());

    QVERIFY(textOf(client.call("huge")).contains("larger than the limit"));
    QCOMPARE(client.echo("next"), "next");
}

void HttpFaultTest::aHandshakeThatGets404IsTriedAgain()
{
    MockServer server;
    int refusals = 5;
    server.intercept = [&refusals](const Message&, Exchange& exchange) {
        if (refusals > 0)
            exchange.respondWithText(404, "No such route");
        return refusals-- > 0;
    };
    World world;
    McpClient& client = world.client({"bridge", server.url(), "--initial-retry-interval", "10ms"});

    QVERIFY(client.handshake());
    QCOMPARE(client.echo("deployed"), "deployed");
}

void HttpFaultTest::findsTheOlderTransportAndSurvivesItsRestart()
{
    MockServer server;
    speakSse(server, "/messages?session=1");
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    QVERIFY(client.handshake());
    QCOMPARE(client.echo("old"), "old");

    // It comes back upgraded, on the same URL.
    server.stop();
    QByteArray log;
    QVERIFY(eventually([&] { return (log += client.process().readAllStandardError()).contains("reconnecting"); }));
    server.intercept = {};
    server.start();
    QCOMPARE(client.echo("new"), "new");
    QCOMPARE(server.echoed(), QStringList{"new"});
}

void HttpFaultTest::sendsNothingToAnEndpointOfAnotherOrigin()
{
    MockServer server;
    MockServer other;
    speakSse(server, other.url().toUtf8());
    World world;
    McpClient& client = world.client({"bridge", server.url()});

    const Message reply = client.replyTo(client.request(Method::Initialize, "{}"_json));
    QVERIFY(textOf(reply).contains("another origin"));
    QVERIFY(other.receipts().empty());
}

const Suite<HttpFaultTest> httpFaultSuite;

} // namespace bk::test

#include "HttpFaultTest.moc"
