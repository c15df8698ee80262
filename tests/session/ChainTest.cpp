// Requests, their ids, and a policy that changes under a live session.
#include "base/protocol/Revision.h"
#include "tests/session/SessionFixture.h"
#include "tests/support/Suite.h"

#include <QTest>

namespace bk::test {

class ChainTest : public QObject {
    Q_OBJECT
private slots:
    void aRequestThatIsDestroyedGetsOneErrorUnlessItWasCancelled();
    void theServerSeesOnlyNumbersAndTheClientItsOwnIds();
    void aSubscriptionsNotificationsCarryTheClientsId();
    void aNewPolicyAppliesAtOnceAndRestartsNothing();
    void aNoteReachesAClientThatShowsOnlyStructuredContent();
    void onlyARequestThatAClientAwaitsOpensABrowser();
};

void ChainTest::aRequestThatIsDestroyedGetsOneErrorUnlessItWasCancelled()
{
    const Message call = Message::request("7"_json, Method::CallTool);
    std::vector<Reply> replies;
    const auto keep = [&replies](const Reply& reply) { replies.push_back(reply); };
    std::ignore = Request(call, {}, keep);
    QCOMPARE(replies.size(), 1U);
    QVERIFY(replies[0].message.result()["isError"].isTrue());

    Request(call, {}, keep).answer(Message::reply("7"_json, "{}"_json));
    Request cancelled(call, {}, keep);
    cancelled.handle().cancel();
    std::move(cancelled).answer(Message::reply("7"_json, "{}"_json));
    QCOMPARE(replies.size(), 2U);
}

void ChainTest::theServerSeesOnlyNumbersAndTheClientItsOwnIds()
{
    SessionFixture f;
    f.upstream.onArrival = [](const Message& message) {
        QVERIFY(!message.isRequest() || (message.id().toNumber() > 1e6 && message.id().toNumber() < 0x1p31));
    };
    f.connect();
    f.upstream.lose(failures::crashed);
    for (const Json& id : {R"("a\u00e9")"_json, "12345678901234567891"_json, "1.0"_json}) {
        f.clientSends(Message::request(id, Method::GetPrompt));
        QCOMPARE(f.messages.back().id(), id);
    }
    QCOMPARE(ticketIn(R"("123456789")"_json), 123456789);
    QCOMPARE(ticketIn("1.5e8"_json), 150000000);
    QCOMPARE(ticketIn(R"("12x")"_json), noTicket);
}

void ChainTest::aSubscriptionsNotificationsCarryTheClientsId()
{
    SessionFixture f;
    f.clientSends(Message::request(R"("mine")"_json, Method::Listen));
    const Json meta = Json().with(revision::subscriptionKey, f.upstream.last.id());
    f.upstream.says(Message::notification(Method::ToolsChanged, Json().with("_meta", meta)));
    QCOMPARE(f.messages.back().param("_meta")[revision::subscriptionKey].toText(), "mine");
}

void ChainTest::aNewPolicyAppliesAtOnceAndRestartsNothing()
{
    SessionFixture f;
    f.connect();
    f.clientCalls(7);
    f.changePolicy([](Policy& policy) { policy.maxWait = 50s; });
    QCOMPARE(f.told(), "");
    f.changePolicy([](Policy& policy) { policy.hiddenTools = {"ch*"}; });
    f.clientCalls(8);
    f.clientRequests(9, Method::ListTools);
    QVERIFY(f.lastMessage().contains("read") && !f.lastMessage().contains("charge"));
    f.upstream.answer("call:7");
    QCOMPARE(f.told(), "tools/list_changed 8:error 9:ok 7:ok");
    QCOMPARE(f.upstream.heard(), "call:7 tools/list");
}

void ChainTest::aNoteReachesAClientThatShowsOnlyStructuredContent()
{
    for (const QString profile : {"claude-code", "codex"}) {
        SessionFixture f{{.kind = Kind::Local, .profile = &profileWithId(profile)}};
        f.connect();
        f.upstream.stalled.clear();
        f.upstream.results[Method::CallTool] = R"({"content":[],"structuredContent":{"sum":5}})"_json;
        f.clientCalls(7);
        f.upstream.lose(failures::crashed);
        f.clientCalls(8);
        const Json result = f.messages.back().result();
        QVERIFY(result["content"].bytes().contains("was restarted"));
        QCOMPARE(result["structuredContent"].bytes().contains("was restarted"), profile == "claude-code");
    }
}

void ChainTest::onlyARequestThatAClientAwaitsOpensABrowser()
{
    SessionFixture f;
    f.upstream.failures[Method::Initialize] = failures::needsLogin;
    f.onRequest = [](Request& request) { request.isBackground = request.method() == Method::Initialize; };
    f.clientInitializes();
    QCOMPARE(f.state(), State::NeedsLogin);
    QCOMPARE(f.upstream.signIns, 0);

    f.clientCalls(7);
    QCOMPARE(f.upstream.signIns, 1);
    f.upstream.failures.clear();
    f.upstream.listener->signInEnded({});
    f.upstream.answer("call:7");
    QCOMPARE(f.told(), "0:ok 7:ok");
}

const Suite<ChainTest> chainSuite;

} // namespace bk::test

#include "ChainTest.moc"
