// The buffer, cancellation, timeouts, questions and answers on behalf of an absent server.
#include "tests/session/SessionFixture.h"
#include "tests/support/Suite.h"

#include <QTest>

namespace bk::test {

class WaitingTest : public QObject {
    Q_OBJECT
private slots:
    void theBufferHolds64LinesAndDropsTheOldest();
    void aBurstBehindAPromptHandshakeLosesNothing();
    void theBufferHolds128MiB();
    void aCallBeyondTheLimitOfThoseUnderWayNeverRuns();
    void callsUnderWayHold512MiB();
    void aQuestionBeyondTheLimitIsRefusedToTheServer();
    void neverRunsARequestThatWaitedTooLong();
    void neverRetriesAWriteAfterALongSleep();
    void aPingNeverWaits();
    void aCancelledRequestLeavesTheBuffer();
    void aCancelIsPassedOnAndNothingFollowsIt();
    void nothingFollowsACancelBetweenTwoAttempts();
    void progressRenewsATimeoutWhichCancelsUpstream();
    void aQuestionPausesOnlyTheTimeoutOfItsOwnCall();
    void aClientThatDoesNotReadPausesTheUpstreamAndItsTimeouts();
    void aYesToAnOldQuestionNeverReachesANewOne();
    void announcesAListOnlyWhenItDiffers();
    void theCatalogueAnswersForAServerThatIsDownOrOff();
    void theCatalogueAnswersForAServerSlowerThanTwoSeconds();
    void aListThatWasFittedToOneClientReachesNoOther();
    void theCatalogueAnswersAProbeThatIsRefused();
    void withNoCatalogueEmptyListsComeAfter20SecondsAndRealOnesLater();
};

void WaitingTest::theBufferHolds64LinesAndDropsTheOldest()
{
    SessionFixture f;
    f.connect();
    f.upstreamGoesDown();
    for (int id = 1; id <= 66; ++id)
        f.clientCalls(id);
    QCOMPARE(f.told(), "1:error 2:error");
    QCOMPARE(f.session.health().buffered, 64);
    QCOMPARE(f.session.health().dropped, 2);
    f.upstreamComesBack();
    f.advance(250ms);
    QVERIFY(f.upstream.heard().startsWith("initialize initialized tools/list call:3 call:4"));
}

void WaitingTest::aBurstBehindAPromptHandshakeLosesNothing()
{
    SessionFixture f;
    f.upstream.stalled.insert(Method::Initialize);
    f.clientInitializes();
    for (int id = 1; id <= 200; ++id)
        f.clientCalls(id);
    f.upstream.answer("initialize");
    QCOMPARE(f.upstream.pending.size(), 200U);
}

void WaitingTest::theBufferHolds128MiB()
{
    SessionFixture f;
    f.connect();
    f.upstreamGoesDown();
    const Json params = Json().with("data", Json::fromValid('"' + QByteArray(43 << 20, 'x') + '"'));
    for (int id = 1; id <= 3; ++id)
        f.clientRequests(id, Method::CallTool, params);
    QCOMPARE(f.told(), "1:error");
}

void WaitingTest::aCallBeyondTheLimitOfThoseUnderWayNeverRuns()
{
    SessionFixture f;
    f.connect();
    constexpr int most = RequestQueue::maxCalls;
    f.upstream.sends -= most; // So many are no endless loop.
    for (int id = 1; id <= most; ++id)
        f.clientCalls(id);
    f.upstream.heard();
    f.clientCalls(-1);
    QCOMPARE(f.told(), "-1:error");
    QVERIFY(f.lastMessage().contains("under way already. The call was not run."));
    f.upstream.answer("call:1");
    f.clientCalls(-2);
    QCOMPARE(f.upstream.heard(), "call:-2");
}

void WaitingTest::callsUnderWayHold512MiB()
{
    SessionFixture f;
    f.connect();
    const Json params = Json().with("data", Json::fromValid('"' + QByteArray(60 << 20, 'x') + '"'));
    for (int id = 1; id <= 9; ++id)
        f.clientRequests(id, Method::CallTool, params);
    QCOMPARE(f.told(), "9:error");
    QCOMPARE(f.upstream.pending.size(), 8U);
}

void WaitingTest::aQuestionBeyondTheLimitIsRefusedToTheServer()
{
    SessionFixture f;
    f.connect();
    const size_t before = f.messages.size();
    constexpr int most = Questions::maxOpen;
    for (int id = 0; id <= most; ++id)
        f.upstream.says(question(id));
    QCOMPARE(f.messages.size() - before, Questions::maxOpen);
    QCOMPARE(f.upstream.heard(), "answer:10000");
    QVERIFY(f.upstream.last.error());
}

void WaitingTest::neverRunsARequestThatWaitedTooLong()
{
    SessionFixture f;
    f.connect();
    f.upstreamGoesDown(failures::unreachable);
    f.onRequest = [](Request& request) { request.receivedAt -= request.message.id() == "7"_json ? 40s : 0s; };
    f.clientCalls(7);
    f.clientCalls(8);
    f.advance(5s);
    QCOMPARE(f.told(), "7:error");
    f.sleep(1h);
    f.upstreamComesBack();
    f.session.retryNow();
    QCOMPARE(f.told(), "8:error");
    QVERIFY(f.lastMessage().contains("was not run"));
    QCOMPARE(f.upstream.heard(), "initialize initialized tools/list");
}

void WaitingTest::neverRetriesAWriteAfterALongSleep()
{
    SessionFixture f;
    f.connect();
    f.clientCalls(7);
    f.upstream.fail("call:7", failures::overloaded);
    f.sleep(1h);
    f.advance(0ms);
    QCOMPARE(f.told(), "7:error");
    QCOMPARE(f.upstream.heard(), "call:7");
}

void WaitingTest::aPingNeverWaits()
{
    SessionFixture f;
    f.connect();
    f.upstreamGoesDown();
    f.clientRequests(7, Method::Ping);
    QCOMPARE(f.told(), "7:ok");
}

void WaitingTest::aCancelledRequestLeavesTheBuffer()
{
    SessionFixture f;
    f.connect();
    f.upstreamGoesDown();
    f.clientCalls(7);
    f.clientCancels(7);
    f.upstreamComesBack();
    f.advance(1min);
    QCOMPARE(f.upstream.heard(), "initialize initialized tools/list");
    QCOMPARE(f.told(), "");
}

void WaitingTest::aCancelIsPassedOnAndNothingFollowsIt()
{
    SessionFixture f;
    f.connect();
    f.clientCalls(7);
    const Ticket ticket = f.upstream.pending.begin()->first;
    f.clientCancels(7);
    f.upstream.says(progressOf(7));
    f.upstream.listener->replied(ticket, Message::reply("7"_json, "{}"_json));
    QCOMPARE(f.upstream.heard(), "call:7 cancelled:7");
    QCOMPARE(f.told(), "");
}

void WaitingTest::nothingFollowsACancelBetweenTwoAttempts()
{
    SessionFixture f;
    f.connect();
    f.clientCalls(7, "read");
    f.upstream.fail("call:7", failures::cutOff);
    f.clientCancels(7);
    f.upstream.says(progressOf(7));
    f.advance(1min);
    QCOMPARE(f.told(), "");
}

void WaitingTest::progressRenewsATimeoutWhichCancelsUpstream()
{
    SessionFixture f{{.requestTimeout = 10s}};
    f.connect();
    f.clientCalls(7);
    f.advance(9s);
    f.upstream.says(progressOf(7));
    f.advance(9s);
    QCOMPARE(f.told(), "progress");
    f.advance(1s);
    QCOMPARE(f.told(), "7:error");
    QVERIFY(f.lastMessage().contains("may have run"));
    QCOMPARE(f.upstream.heard().remove(" ping"), "call:7 cancelled:7");
}

void WaitingTest::aQuestionPausesOnlyTheTimeoutOfItsOwnCall()
{
    SessionFixture f{{.requestTimeout = 10s}};
    f.connect();
    f.clientCalls(7);
    f.upstream.says(question(0), "call:7");
    const Json asked = f.messages.back().id();
    f.advance(1h);
    f.clientCalls(8);
    f.advance(5s);
    f.clientSends(Message::reply(asked, "{}"_json));
    f.upstream.says(Message::cancellation("99"_json, "not a question"));
    f.advance(5s);
    QCOMPARE(f.told(), "elicitation/create 8:error");
    f.advance(5s);
    QCOMPARE(f.told(), "7:error");
}

void WaitingTest::aClientThatDoesNotReadPausesTheUpstreamAndItsTimeouts()
{
    SessionFixture f{{.requestTimeout = 10s}};
    f.connect();
    f.clientCalls(7);
    f.session.setPaused(true);
    QVERIFY(f.upstream.paused);
    f.advance(1h);
    f.session.setPaused(false);
    f.advance(9s);
    QCOMPARE(f.told(), "");
    f.advance(1s);
    QCOMPARE(f.told(), "7:error");
}

void WaitingTest::aYesToAnOldQuestionNeverReachesANewOne()
{
    SessionFixture f;
    f.connect();
    f.upstream.says(question(0));
    const Json old = f.messages.back().id();
    f.upstream.lose(failures::crashed);
    QVERIFY(f.messages.back().param("requestId") == old);
    f.upstream.says(question(0));
    const Json fresh = f.messages.back().id();
    f.clientSends(Message::reply(old, "{}"_json));
    QCOMPARE(f.upstream.heard(), "initialize initialized tools/list");
    f.clientSends(Message::reply(fresh, "{}"_json));
    QCOMPARE(f.upstream.heard(), "answer:0");
}

void WaitingTest::announcesAListOnlyWhenItDiffers()
{
    SessionFixture f;
    f.connect();
    QVERIFY(f.messages.front().result()["capabilities"]["tools"]["listChanged"].isTrue());
    f.upstream.lose(failures::sessionLost);
    QCOMPARE(f.told(), "");
    f.upstream.tools = "[]"_json;
    f.upstream.lose(failures::sessionLost);
    QCOMPARE(f.told(), "tools/list_changed");
}

void WaitingTest::theCatalogueAnswersForAServerThatIsDownOrOff()
{
    MemoryCatalogue catalogue;
    SessionFixture({.catalogue = borrowed(catalogue)}).connect();
    for (const bool isOff : {false, true}) {
        SessionFixture f{{.catalogue = borrowed(catalogue)}};
        isOff ? f.session.setEnabled(false) : f.upstreamGoesDown();
        f.clientInitializes();
        f.clientRequests(1, Method::ListTools);
        QCOMPARE(f.told(), "0:ok 1:ok");
        QVERIFY(f.lastMessage().contains("charge"));
    }
}

void WaitingTest::theCatalogueAnswersForAServerSlowerThanTwoSeconds()
{
    MemoryCatalogue catalogue;
    SessionFixture f{{.catalogue = borrowed(catalogue)}};
    f.connect();
    f.upstream.stalled.insert(Method::ListTools);
    f.clientRequests(1, Method::ListTools);
    f.advance(1999ms);
    QCOMPARE(f.told(), "");
    f.advance(1ms);
    f.upstream.tools = "[]"_json;
    f.upstream.answer("tools/list");
    QCOMPARE(f.told(), "1:ok tools/list_changed");
}

void WaitingTest::aListThatWasFittedToOneClientReachesNoOther()
{
    MemoryCatalogue catalogue;
    const auto isAnswered = [&catalogue](const char* client, bool isUp) {
        SessionFixture f{{.isBehindWorker = true, .catalogue = borrowed(catalogue)}};
        if (!isUp)
            f.upstreamGoesDown();
        f.clientRequests(0, Method::Initialize, Json().with("clientInfo", Json().with("name", Json::string(client))));
        f.clientRequests(1, Method::ListTools);
        return f.told() == "0:ok 1:ok";
    };
    QVERIFY(isAnswered("claude-ai", true));
    QVERIFY(isAnswered("claude-ai", false));
    QVERIFY(!isAnswered("my-script", false));
}

void WaitingTest::theCatalogueAnswersAProbeThatIsRefused()
{
    MemoryCatalogue catalogue;
    SessionFixture f{{.catalogue = borrowed(catalogue)}};
    f.clientRequests(1, Method::Discover);
    f.upstream.outage = failures::refused;
    f.clientRequests(2, Method::Discover);
    QCOMPARE(f.told(), "1:ok 2:ok");
}

void WaitingTest::withNoCatalogueEmptyListsComeAfter20SecondsAndRealOnesLater()
{
    SessionFixture f;
    f.upstreamGoesDown();
    f.clientInitializes();
    f.advance(19999ms);
    QCOMPARE(f.told(), "");
    f.advance(1ms);
    f.clientRequests(1, Method::ListTools);
    QCOMPARE(f.told(), "0:ok 1:ok");
    QVERIFY(f.lastMessage().contains(R"("tools":[])"));
    f.upstreamComesBack();
    f.advance(1min);
    QCOMPARE(f.told(), "tools/list_changed");
}

const Suite<WaitingTest> waitingSuite;

} // namespace bk::test

#include "WaitingTest.moc"
