// A JSON-RPC service as an MCP client sees it, through `adapt` and through an entry.
#include "base/protocol/Revision.h"
#include "tests/programs/MockService.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"
#include "tests/support/World.h"

#include <QTest>

namespace bk::test {

class AdaptTest : public QObject {
    Q_OBJECT
private slots:
    void initTestCase_data();
    void aCallAndAResourceReturnTheResultsOwnBytes();
    void theManifestAnswersWhileTheServiceIsDown();
    void aStatelessClientGetsWhatItsRevisionRequires();
    void theServicesErrorKeepsItsCodeWhateverTheStatus();
    void aCutReadIsRepeatedBeforeAnyListButAWriteNever();
    void aReplyOverTheLimitFailsThatCallAlone();
    void repliesMayComeInAnyOrder();
    void aStalledCallTimesOut();
    void anEntryShowsAnOutageAndDeliversWhatWaited();
    void aResourceThatWritesIsNotRepeatedWhenTheWorkerDies();
    void plainTextToAnotherMachineNeedsConsent();
    void aPlain404IsNoLostSessionAndOnly429IsRetried();
    void aRefusedLoginIsReportedWithoutTheToken();
};

namespace {

struct Store {
    Store() { world.environment.insert("TOKEN", MockService::token); }

    [[nodiscard]] bool adapt(const QStringList& flags = {})
    {
        client = &world.client(QStringList{"adapt", service.manifest(), "--initial-retry-interval", "1h"} + flags);
        return client->handshake();
    }

    Json start(std::string_view tool) const { return client->startCall(tool, R"({"key":"a"})"_json); }
    Message call(std::string_view tool) const { return client->replyTo(start(tool)); }
    Message ask(Method method, const Json& params = {}) const
    {
        return client->replyTo(client->request(method, params));
    }

    static QString currentScheme()
    {
        QFETCH_GLOBAL(QString, scheme);
        return scheme;
    }

    MockService service{currentScheme()};
    World world;
    McpClient* client = nullptr;
};

const QString echoedKey = R"({"key":"a"})";

} // namespace

void AdaptTest::initTestCase_data()
{
    QTest::addColumn<QString>("scheme");
    for (const char* scheme : {"http", "tcp", "unix"})
        QTest::newRow(scheme) << scheme;
}

void AdaptTest::aCallAndAResourceReturnTheResultsOwnBytes()
{
    Store f;
    const Json result = R"({"z": 12345678901234567890, "a":[1.10,"é \"\\ \u00e9\n"]})"_json;
    f.service.script = [&](const Message& call, const MockService::Caller& caller) {
        caller.send(Message::reply(call.id(), result).json().bytes(), 200);
        return true;
    };
    QVERIFY(f.adapt());

    QCOMPARE(textOf(f.call("write")), result.bytes());
    const Message read = f.ask(Method::ReadResource, R"({"uri":"store://item/b"})"_json);
    QCOMPARE(read.result()["contents"].elements().at(0)["text"].toText(), result.bytes());
    QCOMPARE(f.service.calls.size(), 2U);
    QCOMPARE(f.service.calls[1].params().bytes(), R"({"key":"b"})");
}

void AdaptTest::theManifestAnswersWhileTheServiceIsDown()
{
    Store f;
    f.service.stop();
    QVERIFY(f.adapt());

    const Json waiting = f.start("write");
    QCOMPARE(f.ask(Method::ListTools).result()["tools"].elements().at(0)["name"].toText(), "read");
    QCOMPARE(f.ask(Method::ListTemplates).result()["resourceTemplates"].elements().size(), 2U);
    VERIFY_CONTAINS(textOf(f.client->call("write")), "key");
    VERIFY_CONTAINS(textOf(f.client->call("erase")), "no tool named 'erase'");
    QVERIFY(f.ask(Method::ReadResource, R"({"uri":"store://other"})"_json).error());
    QVERIFY(!f.client->hasReplyTo(waiting));

    f.service.start();
    QCOMPARE(textOf(f.client->replyTo(waiting)), echoedKey);
    QCOMPARE(f.service.calls.size(), 1U);
}

void AdaptTest::aStatelessClientGetsWhatItsRevisionRequires()
{
    Store f;
    f.client = &f.world.client({"adapt", f.service.manifest()});
    const auto ask = [&f](Method method, const Json& params = {}, std::string_view version = "2026-07-28") {
        return f.ask(method, params.with("_meta", Json().with(revision::versionKey, Json::string(version))));
    };

    for (const Message& reply : {ask(Method::Discover), ask(Method::ListTools), ask(Method::ListResources),
                                 ask(Method::ReadResource, R"({"uri":"store://item/a"})"_json)}) {
        QCOMPARE(reply.result()["resultType"].toText(), "complete");
        QVERIFY(reply.result()["ttlMs"] && reply.result()["cacheScope"]);
    }
    for (const Json& params : {R"({"name":"read","arguments":{"key":"a"}})"_json, R"({"name":"read"})"_json})
        QCOMPARE(ask(Method::CallTool, params).result()["resultType"].toText(), "complete");
    QCOMPARE(ask(Method::ListTools, {}, "1900-01-01").error()["code"].bytes(), "-32022");
}

void AdaptTest::theServicesErrorKeepsItsCodeWhateverTheStatus()
{
    Store f;
    QVERIFY(f.adapt());
    for (const int status : {200, 400, 401, 404, 500, 503}) {
        f.service.script = [status](const Message& call, const MockService::Caller& caller) {
            const QString words = QString("no session for ") + MockService::token;
            const Json id = status == 400 ? Json() : call.id();
            caller.send(Message::errorReply(id, RpcError::InvalidParams, words).json().bytes(), status);
            return true;
        };
        const Message reply = f.call("read");
        QVERIFY(isToolError(reply));
        VERIFY_CONTAINS(textOf(reply), "-32602: no session for ***");
    }
    QCOMPARE(f.service.calls.size(), 6U);
}

void AdaptTest::aCutReadIsRepeatedBeforeAnyListButAWriteNever()
{
    Store f;
    int cuts = 0;
    f.service.script = [&cuts](const Message&, const MockService::Caller& caller) {
        if (cuts == 0)
            return false;
        --cuts;
        caller.cut();
        return true;
    };
    QVERIFY(f.adapt());

    cuts = 1;
    QCOMPARE(textOf(f.call("read")), echoedKey);
    cuts = 1;
    VERIFY_CONTAINS(textOf(f.call("write")), "may have run and was not repeated");
    cuts = 1;
    VERIFY_CONTAINS(textOf(f.ask(Method::ReadResource, R"({"uri":"store://ticket/a"})"_json)), "was not repeated");
    QCOMPARE(textOf(f.call("write")), echoedKey);
    QCOMPARE(f.service.calls.size(), 5U);
}

void AdaptTest::aReplyOverTheLimitFailsThatCallAlone()
{
    Store f;
    QVERIFY(f.adapt());

    const Json large =
        f.client->startCall("read", Json().with("key", Json::string(std::string(MockService::limit, 'x'))));
    QCOMPARE(textOf(f.call("read")), echoedKey);
    VERIFY_CONTAINS(textOf(f.client->replyTo(large)), "larger than the limit of 5000 bytes");
    QCOMPARE(f.service.calls.size(), 2U);
}

void AdaptTest::repliesMayComeInAnyOrder()
{
    Store f;
    std::function<void()> finish;
    f.service.script = [&finish](const Message& call, const MockService::Caller& caller) {
        if (finish)
            return false;
        finish = [call, caller] { caller.send(Message::reply(call.id(), "1"_json).json().bytes(), 200); };
        return true;
    };
    QVERIFY(f.adapt());

    const Json slow = f.start("write");
    QVERIFY(eventually([&] { return f.service.calls.size() == 1; }));
    QCOMPARE(textOf(f.call("read")), echoedKey);
    finish();
    QCOMPARE(textOf(f.client->replyTo(slow)), "1");
}

void AdaptTest::aStalledCallTimesOut()
{
    Store f;
    f.service.script = [](const Message&, const MockService::Caller&) { return true; };
    QVERIFY(f.adapt({"--request-timeout", "200ms"}));

    VERIFY_CONTAINS(textOf(f.call("write")), "no reply in 200ms");
    QVERIFY(eventually([&] { return f.service.calls.size() == 1; }));
}

void AdaptTest::anEntryShowsAnOutageAndDeliversWhatWaited()
{
    Store f;
    f.world.environment.remove("TOKEN");
    QStringList add{"add", "store", "--manifest", f.service.manifest(), "--initial-retry-interval", "1h"};
    VERIFY_CONTAINS(f.world.run(add).err, "TOKEN is not set");
    QCOMPARE(f.world.run(add << "--env" << QString("TOKEN=") + MockService::token).code, 0);
    f.client = &f.world.client({"connect", "store"});
    QVERIFY(f.client->handshake());
    QCOMPARE(textOf(f.call("read")), echoedKey);
    QVERIFY(f.world.reaches("store", State::Connected));

    f.service.stop();
    const Json read = f.start("read");
    QVERIFY(f.world.reaches("store", State::Reconnecting));
    const Json write = f.start("write");
    QVERIFY(eventually([&] { return f.world.entry("store").health.buffered == 2; }));
    QVERIFY(f.ask(Method::ListTools).result());

    f.service.start();
    QCOMPARE(textOf(f.client->replyTo(read)), echoedKey);
    QCOMPARE(textOf(f.client->replyTo(write)), echoedKey);
    QCOMPARE(f.service.calls.size(), 3U);
    QVERIFY(f.world.reaches("store", State::Connected));
}

void AdaptTest::aResourceThatWritesIsNotRepeatedWhenTheWorkerDies()
{
    Store f;
    f.service.script = [&f](const Message&, const MockService::Caller&) { return f.service.calls.size() == 1; };
    const QString token = QString("TOKEN=") + MockService::token;
    QCOMPARE(f.world.run({"add", "store", "--manifest", f.service.manifest(), "--env", token}).code, 0);
    f.client = &f.world.client({"connect", "store"});
    QVERIFY(f.client->handshake());
    const Json read = f.client->request(Method::ReadResource, R"({"uri":"store://ticket/a"})"_json);
    QVERIFY(eventually([&] { return !f.service.calls.empty(); }));

    killProcess(f.world.entry("store").pid.value());
    VERIFY_CONTAINS(f.client->replyTo(read).error().bytes(), "may have run");
    QCOMPARE(f.service.calls.size(), 1U);
}

void AdaptTest::plainTextToAnotherMachineNeedsConsent()
{
    if (Store::currentScheme() == "unix")
        QSKIP("A Unix socket is always on this machine.");
    Store f;
    const Json manifest = Json::parse(bytesOf(f.service.manifest())).value();
    putFile(f.world.pathOf("far.json"),
            manifest.with("url", Json::text(Store::currentScheme() + "://far.invalid:9")).bytes());

    const Outcome refused = f.world.run({"add", "far", "--manifest", f.world.pathOf("far.json")});
    QCOMPARE(refused.code, 2);
    VERIFY_CONTAINS(refused.err, "--allow-http");
}

void AdaptTest::aPlain404IsNoLostSessionAndOnly429IsRetried()
{
    if (Store::currentScheme() != "http")
        QSKIP("A socket has no status.");
    Store f;
    QList statuses{404, 400, 503, 429};
    f.service.script = [&statuses](const Message&, const MockService::Caller& caller) {
        if (statuses.isEmpty())
            return false;
        caller.send("Not here", statuses.takeFirst());
        return true;
    };
    QVERIFY(f.adapt({"--header", "X-Team: blue"}));

    VERIFY_CONTAINS(textOf(f.call("write")), "HTTP 404, Not here");
    VERIFY_CONTAINS(textOf(f.call("write")), "HTTP 400, Not here");
    VERIFY_CONTAINS(textOf(f.call("write")), "HTTP 503, Not here. The call may have run");
    QCOMPARE(textOf(f.call("write")), echoedKey);
    QCOMPARE(f.service.calls.size(), 5U);
    QCOMPARE(f.service.lastHeaders.value("authorization"), QByteArray("Bearer ") + MockService::token);
    QCOMPARE(f.service.lastHeaders.value("x-team"), "blue");
}

void AdaptTest::aRefusedLoginIsReportedWithoutTheToken()
{
    if (Store::currentScheme() == "http")
        QSKIP("HTTP has no login.");
    Store f;
    QVERIFY(f.adapt({"--env", "TOKEN=wrong-token"}));

    VERIFY_CONTAINS(textOf(f.call("read")), "its login, auth, got error -32600: bad token ***");
    VERIFY_CONTAINS(textOf(f.call("write")), "The call was not run");
    QVERIFY(f.service.calls.empty());
    f.client->process().closeWriteChannel();
    QVERIFY(!outcomeOf(f.client->process()).err.contains("wrong-token"));
}

const Suite<AdaptTest> adaptSuite;

} // namespace bk::test

#include "AdaptTest.moc"
