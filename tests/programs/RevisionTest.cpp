// Clients of either kind against a server that knows only the stateless revision.
#include "base/protocol/Revision.h"

#include "tests/support/MockServer.h"
#include "tests/support/Suite.h"
#include "tests/support/World.h"

#include <QTest>

namespace bk::test {

class RevisionTest : public QObject {
    Q_OBJECT
private slots:
    void anOlderClientsHandshakeTravelsInEachRequest();
    void aHandshakeMayBeRefusedWithStatus200();
    void aHandshakeMayBeAnsweredWithTheStatelessRevision();
    void inputRequiredBecomesQuestionsAndARetryWithANewId();
    void aSubscriptionBecomesAListenThatOutlivesARestart();
    void headersFollowTheToolsSchemaEvenWhenItChanges();
    void aCancelClosesTheStream();
    void anUnknownMethodIsNoLostSession();
    void aServerMayBeUpgradedAndDowngradedUnderItsClient();
    void aStatelessClientGetsWhatItsRevisionRequires();
};

namespace {

using loopback::Exchange;

struct StatelessServer : MockServer {
    StatelessServer() { upgrade(); }

    void upgrade()
    {
        intercept = [this](const Message& message, Exchange& exchange) {
            serveStateless(message, exchange);
            return true;
        };
    }

    void complete(const Message& request, Exchange& exchange, const Json& result) const
    {
        send(exchange, Message::reply(request.id(), result.with("resultType", R"("complete")"_json)).json().bytes());
    }

    static void refuse(const Message& request, Exchange& exchange, int status, int code)
    {
        exchange.respond(status, {},
                         Message::errorReply(request.id(), static_cast<RpcError>(code), "no").json().bytes());
    }

    void serveStateless(const Message& message, Exchange& exchange)
    {
        const loopback::HeaderMap& headers = exchange.request().headers;
        seen.push_back({message, headers});
        if (!revision::isStateless(message) || headers["mcp-protocol-version"] != "2026-07-28")
            return refuse(message, exchange, refusalStatus, -32022);
        QCOMPARE(headers["mcp-method"], message.methodName().toText());
        switch (message.method()) {
        case Method::Discover:
            return complete(
                message, exchange,
                R"({"supportedVersions":["2026-07-28"],"capabilities":{"tools":{},"resources":{"subscribe":true}}})"_json);
        case Method::ListTools: return complete(message, exchange, Json::object({{"tools", toolList}}));
        case Method::Listen:
            listening = &exchange;
            exchange.beginEvents();
            return exchange.writeEvent(
                Message::notification(Method::Acknowledged,
                                      Json().with("_meta", Json().with(revision::subscriptionKey, message.id())))
                    .json()
                    .bytes());
        case Method::CallTool:
            if (const auto script = tools.find(message.param("name").toString());
                script != tools.end() && script->first != "echo")
                return script->second(message, exchange);
            return complete(message, exchange, textResult(message.param("arguments")["text"].toText()));
        default: return refuse(message, exchange, 404, -32601);
        }
    }

    qsizetype count(Method method) const
    {
        return std::ranges::count(seen, method, [](const Receipt& receipt) { return receipt.message.method(); });
    }

    std::vector<Receipt> seen;
    int refusalStatus = 400;
    Json toolList = "[]"_json;
    QPointer<Exchange> listening;
};

} // namespace

void RevisionTest::anOlderClientsHandshakeTravelsInEachRequest()
{
    StatelessServer server;
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    QVERIFY(client.handshake());
    QVERIFY(client.replyTo(client.request(Method::SetLevel, R"({"level":"debug"})"_json)).result());

    QCOMPARE(textOf(client.call("größe", R"({"text":"a"})"_json)), "a");
    const Json meta = server.seen.back().message.param("_meta");
    QVERIFY(meta[revision::capabilitiesKey].isObject() && meta[revision::clientInfoKey].isObject());
    QCOMPARE(meta[revision::logLevelKey].toText(), "debug");
    QCOMPARE(server.seen.back().headers["mcp-name"], "=?base64?Z3LDtsOfZQ==?=");
    QCOMPARE(server.seen.size(), 3);
}

void RevisionTest::aHandshakeMayBeRefusedWithStatus200()
{
    StatelessServer server;
    server.refusalStatus = 200;
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    QVERIFY(client.handshake());
    QCOMPARE(client.echo("a"), "a");
}

void RevisionTest::aHandshakeMayBeAnsweredWithTheStatelessRevision()
{
    StatelessServer server;
    server.intercept = [&server](const Message& message, Exchange& exchange) {
        const Json result = Json().with("protocolVersion", Json::string(revision::stateless));
        if (message.method() == Method::Initialize)
            server.send(exchange, Message::reply(message.id(), result).json().bytes(), {{"Mcp-Session-Id", "1"}});
        else
            server.serveStateless(message, exchange);
        return true;
    };
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    QVERIFY(client.handshake());
    QVERIFY(client.received().front().result()["protocolVersion"].toString() != revision::stateless);
    QCOMPARE(client.echo("a"), "a");
}

void RevisionTest::inputRequiredBecomesQuestionsAndARetryWithANewId()
{
    StatelessServer server;
    server.tools["ask"] = [&server](const Message& call, Exchange& exchange) {
        if (call.param("requestState"))
            return server.complete(call, exchange, textResult(call.param("inputResponses").bytes()));
        const Json result =
            R"({"resultType":"input_required","requestState":"s","inputRequests":{"ok":{"method":"elicitation/create","params":{}}}})"_json;
        server.send(exchange, Message::reply(call.id(), result).json().bytes());
    };
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    QVERIFY(client.handshake());

    const Json id = client.startCall("ask");
    QVERIFY(eventually([&] { return client.received().back().isRequest(); }));
    const Json firstId = server.seen.back().message.id();
    client.sendLine(Message::reply(client.received().back().id(), R"({"action":"accept"})"_json).json().bytes());
    QCOMPARE(textOf(client.replyTo(id)), R"({"ok":{"action":"accept"}})");
    QVERIFY(server.seen.back().message.id() != firstId);
}

void RevisionTest::aSubscriptionBecomesAListenThatOutlivesARestart()
{
    StatelessServer server;
    World world;
    McpClient& client = world.client({"bridge", server.url(), "--initial-retry-interval", "20ms"});
    QVERIFY(client.handshake());
    QVERIFY(client.replyTo(client.request(Method::Subscribe, R"({"uri":"x:a"})"_json)).result());

    server.stop();
    server.listening.clear();
    server.start();
    QVERIFY(eventually([&] { return !server.listening.isNull(); }));
    QCOMPARE(server.seen.back().message.param("notifications"), R"({"resourceSubscriptions":["x:a"]})"_json);
    const QByteArray update = R"({"jsonrpc":"2.0","method":"notifications/resources/updated","params":{"uri":"x:a"}})";
    server.listening->writeEvent(update);
    QVERIFY(eventually([&] { return client.received().back().json().bytes() == update; }));
    QCOMPARE(client.received().size(), 3);
}

void RevisionTest::headersFollowTheToolsSchemaEvenWhenItChanges()
{
    StatelessServer server;
    server.toolList =
        R"([{"name":"bad","inputSchema":{"properties":{"n":{"type":"number","x-mcp-header":"N"}}}}])"_json;
    server.tools["sql"] = [&server](const Message& call, Exchange& exchange) {
        if (exchange.request().headers["mcp-param-region"] != "west")
            return StatelessServer::refuse(call, exchange, 400, -32020);
        server.complete(call, exchange, R"({"content":[]})"_json);
    };
    World world;
    McpClient& client = world.client({"bridge", server.url(), "--max-result-bytes", "0"});
    QVERIFY(client.handshake());
    QCOMPARE(client.replyTo(client.request(Method::ListTools)).result()["tools"], "[]"_json);

    server.toolList =
        R"([{"name":"sql","inputSchema":{"properties":{"at":{"properties":{"r":{"type":"string","x-mcp-header":"Region"}}}}}}])"_json;
    QVERIFY(client.call("sql", R"({"at":{"r":"west"}})"_json).result()["content"].isArray());
    QCOMPARE(client.call("sql", R"({"at":{"r":"east"}})"_json).error()["code"], "-32020"_json);
    QCOMPARE(server.count(Method::CallTool), 4);
}

void RevisionTest::aCancelClosesTheStream()
{
    StatelessServer server;
    QPointer<Exchange> stream;
    server.tools["slow"] = [&stream](const Message&, Exchange& exchange) { (stream = &exchange)->beginEvents(); };
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    QVERIFY(client.handshake());
    const Json id = client.startCall("slow");
    QVERIFY(eventually([&] { return !stream.isNull(); }));

    client.sendLine(Message::cancellation(id, "bored").json().bytes());
    QVERIFY(eventually([&] { return stream.isNull(); }));
    QCOMPARE(client.echo("next"), "next");
    QCOMPARE(server.count(Method::Cancelled), 0);
}

void RevisionTest::anUnknownMethodIsNoLostSession()
{
    StatelessServer server;
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    QVERIFY(client.handshake());

    QCOMPARE(client.replyTo(client.request(Method::ListPrompts)).error()["code"], "-32601"_json);
    QCOMPARE(server.count(Method::Discover), 1);
}

void RevisionTest::aServerMayBeUpgradedAndDowngradedUnderItsClient()
{
    StatelessServer server;
    server.intercept = {};
    World world;
    McpClient& client = world.client({"bridge", server.url()});
    QVERIFY(client.handshake());
    QCOMPARE(client.echo("old"), "old");

    server.upgrade();
    QCOMPARE(client.echo("new"), "new");
    server.intercept = {};
    QCOMPARE(client.echo("old again"), "old again");
    QCOMPARE(server.echoed(), (QStringList{"old", "old again"}));
}

void RevisionTest::aStatelessClientGetsWhatItsRevisionRequires()
{
    StatelessServer server;
    server.tools["cut"] = [](const Message&, Exchange& exchange) { exchange.cut(); };
    World world;
    world.run({"add", "docs", server.url()});
    McpClient& client = world.client({"connect", "docs"});
    const auto call = [&client](const char* tool, const Json& arguments) {
        const Json meta = revision::metaFor(R"({"clientInfo":{"name":"claude-code"}})"_json);
        const Json params = Json::object({{"name", Json::string(tool)}, {"arguments", arguments}, {"_meta", meta}});
        return client.replyTo(client.request(Method::CallTool, params)).result();
    };

    const Json first = call("echo", Json().with("text", Json::string(std::string(90'000, 'x'))));
    const Json second = call("docs_read_more", Json().with("cursor", first["_meta"]["bridgekeeper/nextCursor"]));
    const Json error = call("cut", "{}"_json);
    QVERIFY(!second["isError"] && error["isError"].isTrue());
    for (const Json& result : {first, second, error})
        QCOMPARE(result["resultType"].toText(), "complete");
}

const Suite<RevisionTest> revisionSuite;

} // namespace bk::test

#include "RevisionTest.moc"
