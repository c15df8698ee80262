// Ways in which real HTTP servers and proxies bend the protocol, and which the official SDKs put up with.
#include "base/protocol/Revision.h"
#include "tests/programs/TextReply.h"
#include "tests/support/MockServer.h"
#include "tests/support/Suite.h"
#include "tests/support/World.h"

#include <QTest>

namespace bk::test {

class QuirkTest : public QObject {
    Q_OBJECT
private slots:
    void cookiesLastForTheSessionAndJoinTheUsersOwn();
    void aRequestThatGets202IsAnsweredOnTheEventStreamOrFailsWithIt();
    void aThrottledResumptionKeepsTheResult();
    void anIdAsTextAndBytesThatAreNotUtf8AreTaken();
    void anErrorNamesTheUrlThatFailed();
    void neitherAWorkerNorTheDoctorOpensASession();
    void aWatchStillNoticesAWrongUrl();
    void aWatchTellsAnUnknownSessionFromMissingCredentials();
    void aTaskRequestNamesItsTaskInAHeader();
};

using loopback::Exchange;

void QuirkTest::cookiesLastForTheSessionAndJoinTheUsersOwn()
{
    MockServer server;
    server.tools["route"] = [&server](const Message& call, Exchange& exchange) {
        server.send(exchange, textReply(call.id(), "routed"), {{"Set-Cookie", "replica=b; Path=/; HttpOnly"}});
    };
    World world;
    McpClient& client = world.client({"bridge", server.url(), "--header", "Cookie: theme=dark"});
    QVERIFY(client.handshake());
    QCOMPARE(textOf(client.call("route")), "routed");
    QCOMPARE(client.echo("same session"), "same session");
    server.forgetSessions();
    QCOMPARE(client.echo("new session"), "new session");

    QCOMPARE(server.callsOf("echo").at(0).headers["cookie"], "replica=b; theme=dark");
    QCOMPARE(server.callsOf("echo").at(1).headers["cookie"], "theme=dark");
    QCOMPARE(server.callsOf("echo").at(1).headers["accept-encoding"], "identity");
}

void QuirkTest::aRequestThatGets202IsAnsweredOnTheEventStreamOrFailsWithIt()
{
    MockServer server;
    server.tools["later"] = [](const Message&, Exchange& exchange) { exchange.respond(202); };
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    QVERIFY(client.handshake());
    QVERIFY(eventually([&] { return server.eventStream() != nullptr; }));
    const Json answered = client.startCall("later");
    const Json lost = client.startCall("later");
    QVERIFY(eventually([&] { return server.callsOf("later").size() == 2; }));
    QCOMPARE(client.echo("between"), "between");

    const Json first = std::ranges::min(server.callsOf("later"), {}, [](const MockServer::Receipt& receipt) {
                           return receipt.message.id().toNumber();
                       }).message.id();
    server.eventStream()->writeEvent(textReply(first, "done"));
    server.eventStream()->end();
    QCOMPARE(textOf(client.replyTo(answered)), "done");
    VERIFY_CONTAINS(textOf(client.replyTo(lost)), "may have run");
}

void QuirkTest::aThrottledResumptionKeepsTheResult()
{
    MockServer server;
    Json id;
    server.tools["slow"] = [&id](const Message& call, Exchange& exchange) {
        id = call.id();
        exchange.beginEvents();
        exchange.write("id: first\nretry: 10\ndata:\n\n");
        exchange.end();
    };
    server.intercept = [&id, refusals = 5](const Message&, Exchange& exchange) mutable {
        if (exchange.request().headers.value("last-event-id") != "first")
            return false;
        if (refusals-- > 0) {
            exchange.respond(429);
        } else {
            exchange.beginEvents();
            exchange.writeEvent(textReply(id, "resumed"));
        }
        return true;
    };
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    QVERIFY(client.handshake());
    QCOMPARE(textOf(client.call("slow")), "resumed");
}

void QuirkTest::anIdAsTextAndBytesThatAreNotUtf8AreTaken()
{
    MockServer server;
    server.tools["odd"] = [&server](const Message& call, Exchange& exchange) {
        server.send(exchange, textReply(Json::string(call.id().raw()), "caf?").replace('?', '\xE9'));
    };
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    QVERIFY(client.handshake());
    QCOMPARE(textOf(client.call("odd")), "caf\uFFFD");
}

void QuirkTest::anErrorNamesTheUrlThatFailed()
{
    MockServer server;
    server.tools["moved"] = [](const Message&, Exchange& exchange) {
        exchange.respond(exchange.request().path() == "/mcp" ? 307 : 500, {{"Location", "/v2/mcp"}});
    };
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    QVERIFY(client.handshake());
    VERIFY_CONTAINS(textOf(client.call("moved")), "HTTP 500 from " + server.url().replace("/mcp", "/v2/mcp"));
}

void QuirkTest::neitherAWorkerNorTheDoctorOpensASession()
{
    MockServer server;
    int handshakes = 0;
    server.intercept = [&handshakes](const Message& message, Exchange&) {
        handshakes += message.method() == Method::Initialize ? 1 : 0;
        return false;
    };
    World world;
    QCOMPARE(world.run({"add", "solo", server.url()}).code, 0);
    world.start({"supervise"});
    QVERIFY(world.reaches("solo", State::Connected));
    QCOMPARE(world.run({"doctor"}).code, 0);
    QCOMPARE(handshakes, 0);

    server.stop();
    QVERIFY(world.reaches("solo", State::Reconnecting));
}

void QuirkTest::aWatchStillNoticesAWrongUrl()
{
    MockServer server;
    server.intercept = [](const Message&, Exchange& exchange) {
        exchange.respond(404, {}, "<html><body>Cannot POST /mcp</body></html>");
        return true;
    };
    World world;
    QCOMPARE(world.run({"add", "typo", server.url()}).code, 0);
    VERIFY_CONTAINS(world.run({"doctor"}).out, "Check the URL");
}

void QuirkTest::aWatchTellsAnUnknownSessionFromMissingCredentials()
{
    const auto unauthorized = [](const QByteArray& body) {
        return [body](const Message&, Exchange& exchange) {
            exchange.respond(401, {}, body);
            return true;
        };
    };
    MockServer open;
    open.intercept = unauthorized("Unauthorized: no such session");
    MockServer locked;
    locked.intercept = unauthorized("Unauthorized");
    World world;
    QCOMPARE(world.run({"add", "open", open.url()}).code, 0);
    QCOMPARE(world.run({"add", "locked", locked.url()}).code, 0);
    world.start({"supervise"});
    QVERIFY(world.reaches("open", State::Connected));
    QVERIFY(world.reaches("locked", State::NeedsLogin));
}

void QuirkTest::aTaskRequestNamesItsTaskInAHeader()
{
    MockServer server;
    server.intercept = [&server](const Message& message, Exchange& exchange) {
        server.send(exchange, textReply(message.id(), exchange.request().headers["mcp-name"]));
        return true;
    };
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    const Json params = R"({"taskId":"t-7"})"_json.with("_meta", revision::metaFor(R"({"capabilities":{}})"_json));
    for (const Method method : {Method::GetTask, Method::UpdateTask, Method::CancelTask})
        QCOMPARE(textOf(client.replyTo(client.request(method, params))), "t-7");
}

const Suite<QuirkTest> quirkSuite;

} // namespace bk::test

#include "QuirkTest.moc"
