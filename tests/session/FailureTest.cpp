// The failure table, the retry budget and the breaker, and the words of errors.
#include "tests/session/SessionFixture.h"
#include "tests/support/Suite.h"

#include <QTest>

namespace bk::test {

class FailureTest : public QObject {
    Q_OBJECT
private slots:
    void aCallThatDidNotLeaveIsBuffered();
    void overloadGetsThreeQuickRetriesThenOneProbePerStep();
    void twoSessionsShareTheBudgetAndTheBreaker();
    void aRestartUnderManyReadsIsNoOverload();
    void tenSuccessesEarnOneRetry();
    void anIdleSessionDoesNotCloseTheBreakerOnWaitingCalls();
    void probingEndsWhenEverySessionIsLost();
    void retryAfterIsAMinimumWithNoJitter();
    void anOverloadedHandshakeUsesOnlyTheBackoff();
    void aRequestIsResentOnThreeNewSessionsAtMost();
    void aHandshakeThatGets404TooBacksOff();
    void aPingDecidesWhetherADoubtedSessionIsLost();
    void anErrorThatMentionsTheSessionIsResentOnlyIfThatSessionWasLost();
    void onlyASafeCallIsRepeatedAfterAnUnknownOutcome();
    void a404IsALostSessionOnlyIfAPingGetsItToo();
    void afterAnUnknownOutcomeWritesWaitUntilAPingSucceeds();
    void aMarkFromAnEarlierServerMakesNoCallSafe();
    void aSafeCallIsRepeatedOnceAfterACrash();
    void aSafeCallIsRepeatedAfterACrashHoweverLongItHadRun();
    void noLaterStatusClearsThatACallMayHaveRun();
    void anEndlessRequestOutlastsTimeoutsOutagesAndOverload();
    void anErrorNamesTheServerTheEventAndTheRemedyAndTheSessionStays();
    void otherMethodsGetProtocolErrors();
};

void FailureTest::aCallThatDidNotLeaveIsBuffered()
{
    for (const Failure& failure : {failures::refused, failures::unreachable}) {
        SessionFixture f;
        f.connect();
        f.upstream.outage = failure;
        f.clientCalls(7);
        f.upstreamComesBack();
        f.advance(6s);
        f.upstream.answer("call:7");
        QCOMPARE(f.told(), "7:ok");
    }
}

void FailureTest::overloadGetsThreeQuickRetriesThenOneProbePerStep()
{
    SessionFixture f;
    f.connect();
    f.upstream.failures[Method::CallTool] = f.upstream.failures[Method::Ping] = failures::overloaded;
    f.clientCalls(7);
    f.advance(84ms);
    QCOMPARE(f.upstream.heard(), "call:7");
    f.advance(730ms);
    QCOMPARE(f.upstream.heard(), "call:7 call:7 call:7");
    QCOMPARE(f.state(), State::Overloaded);
    f.clientCalls(8);
    f.advance(20s);
    QCOMPARE(f.upstream.heard(), "ping ping");
    f.upstream.failures.clear();
    f.advance(f.retryIn());
    QCOMPARE(f.upstream.heard(), "ping call:8");
    f.upstream.answer("call:8");
    QCOMPARE(f.upstream.heard(), "call:7");
    QCOMPARE(f.state(), State::Connected);
}

void FailureTest::twoSessionsShareTheBudgetAndTheBreaker()
{
    SessionFixture f;
    f.connect();
    SessionFixture other({}, f.entry);
    other.connect();
    f.upstream.failures[Method::CallTool] = failures::overloaded;
    for (int id = 1; id <= 10; ++id)
        f.clientCalls(id);
    QCOMPARE(other.state(), State::Connected);
    other.clientCalls(7);
    other.upstream.fail("call:7", failures::overloaded);
    QCOMPARE(other.state(), State::Overloaded);
    QCOMPARE(f.state(), State::Overloaded);
    f.advance(4s);
    QCOMPARE(other.upstream.heard(), "call:7");
}

void FailureTest::aRestartUnderManyReadsIsNoOverload()
{
    SessionFixture f;
    f.connect();
    for (int id = 1; id <= 12; ++id)
        f.clientCalls(id, "read");
    f.upstream.outage = failures::refused;
    for (int id = 1; id <= 12; ++id)
        f.upstream.fail(QString("call:%1").arg(id), failures::cutOff);
    f.upstream.listener->lost(failures::refused);
    f.advance(1s);
    f.upstreamComesBack();
    f.advance(1s);
    QCOMPARE(f.state(), State::Connected);
    QCOMPARE(f.upstream.pending.size(), 12);
}

void FailureTest::tenSuccessesEarnOneRetry()
{
    Breaker breaker{Backoff(1s)};
    for (int i = 0; i < 10; ++i)
        QVERIFY(breaker.spendRetry(0));
    for (int i = 0; i < 10; ++i) {
        QVERIFY(!breaker.spendRetry(0));
        breaker.earn();
    }
    QVERIFY(breaker.spendRetry(0));
}

void FailureTest::anIdleSessionDoesNotCloseTheBreakerOnWaitingCalls()
{
    SessionFixture idle;
    idle.connect();
    SessionFixture f({}, idle.entry);
    f.connect();
    f.upstream.failures[Method::CallTool] = failures::overloaded;
    f.clientCalls(7);
    f.advance(1s);
    f.upstream.heard();
    f.advance(20s);
    QCOMPARE(f.upstream.heard(), "ping call:7 ping call:7");
}

void FailureTest::probingEndsWhenEverySessionIsLost()
{
    SessionFixture f;
    f.connect();
    f.upstream.failures[Method::Ping] = failures::sessionLost;
    f.entry->breaker.trip(f.entry->now(), failures::overloaded);
    f.advance(1min);
    QCOMPARE(f.upstream.opens, 2);
}

void FailureTest::retryAfterIsAMinimumWithNoJitter()
{
    SessionFixture f;
    f.connect();
    f.clientCalls(7);
    f.upstream.fail("call:7", failures::overloadedFor(3s));
    f.advance(2999ms);
    QCOMPARE(f.upstream.heard(), "call:7");
    f.advance(1ms);
    QCOMPARE(f.upstream.heard(), "call:7");
    f.upstream.fail("call:7", failures::overloadedFor(50s));
    QCOMPARE(f.told(), "7:error");
    QVERIFY(f.lastMessage().contains("Try again in 50s"));
}

void FailureTest::anOverloadedHandshakeUsesOnlyTheBackoff()
{
    SessionFixture f;
    f.upstream.failures[Method::Initialize] = failures::overloadedFor(9s);
    f.clientInitializes();
    f.advance(8999ms);
    QCOMPARE(f.upstream.heard(), "initialize");
    f.advance(1ms);
    QCOMPARE(f.upstream.heard(), "initialize");
    QVERIFY(!f.entry->breaker.isOpen());
}

void FailureTest::aRequestIsResentOnThreeNewSessionsAtMost()
{
    for (const Method method : {Method::CallTool, Method::Listen}) {
        SessionFixture f;
        f.connect();
        f.upstream.failures[method] = failures::sessionLost;
        f.clientRequests(7, method);
        QCOMPARE(f.upstream.opens, 4);
        QCOMPARE(f.told(), "7:error");
    }
}

void FailureTest::aHandshakeThatGets404TooBacksOff()
{
    SessionFixture f;
    f.connect();
    f.upstream.failures[Method::CallTool] = f.upstream.failures[Method::Initialize] = failures::sessionLost;
    f.clientCalls(7);
    f.advance(4s);
    QCOMPARE(f.upstream.heard(), "call:7 initialize");
    QCOMPARE(f.state(), State::Reconnecting);
}

void FailureTest::aPingDecidesWhetherADoubtedSessionIsLost()
{
    SessionFixture f;
    f.connect();
    const Failure& doubt = failures::sessionInDoubt;
    f.clientCalls(7);
    f.upstream.fail("call:7", doubt);
    QCOMPARE(f.told(), "7:error");
    QCOMPARE(f.upstream.heard(), "call:7 ping");
    f.upstream.failures[Method::Ping] = doubt;
    f.clientCalls(8);
    f.upstream.fail("call:8", doubt);
    QCOMPARE(f.upstream.heard(), "call:8 ping initialize initialized tools/list call:8");
}

void FailureTest::anErrorThatMentionsTheSessionIsResentOnlyIfThatSessionWasLost()
{
    for (const Failure& end : {failures::sessionLost, failures::refused}) {
        SessionFixture f;
        f.connect();
        f.clientCalls(7);
        f.upstream.listener->lost(end);
        f.session.retryNow();
        f.upstream.heard();
        f.upstream.fail("call:7", failures::sessionInDoubt);
        QCOMPARE(f.upstream.heard(), end.saysSessionIsLost() ? "call:7" : "");
        QCOMPARE(f.lastMessage().contains("may have run"), end.isOutage());
    }
}

void FailureTest::onlyASafeCallIsRepeatedAfterAnUnknownOutcome()
{
    SessionFixture f;
    f.connect();
    f.clientCalls(7, "charge");
    f.clientCalls(8, "read");
    f.upstream.fail("call:7", failures::cutOff);
    f.upstream.fail("call:8", failures::cutOff);
    f.advance(1s);
    QCOMPARE(f.upstream.heard(), "call:7 call:8 ping call:8");
    QCOMPARE(f.told(), "7:error");
    QVERIFY(f.lastMessage().contains("may have run and was not repeated"));
}

void FailureTest::a404IsALostSessionOnlyIfAPingGetsItToo()
{
    const Failure& notFound = failures::notFound;
    SessionFixture f;
    f.connect();
    f.clientCalls(7);
    f.upstream.fail("call:7", notFound);
    QCOMPARE(f.told(), "7:error");
    QVERIFY(f.lastMessage().contains("may have run"));
    QCOMPARE(f.upstream.heard().count("call:7"), 1);

    f.clientCalls(8);
    f.upstream.failures[Method::Ping] = notFound;
    f.upstream.fail("call:8", notFound);
    QCOMPARE(f.upstream.heard(), "call:8 ping initialize initialized tools/list call:8");
}

void FailureTest::afterAnUnknownOutcomeWritesWaitUntilAPingSucceeds()
{
    SessionFixture f;
    f.connect();
    f.upstream.stalled.insert(Method::Ping);
    f.clientCalls(7);
    f.upstream.fail("call:7", failures::cutOff);
    f.clientCalls(8, "read");
    f.clientCalls(9);
    QCOMPARE(f.upstream.heard(), "call:7 ping call:8");
    f.upstream.answer("ping");
    QCOMPARE(f.upstream.heard(), "call:9");
}

void FailureTest::aMarkFromAnEarlierServerMakesNoCallSafe()
{
    SessionFixture f;
    f.connect();
    f.upstream.stalled.insert(Method::ListTools);
    f.upstream.tools = R"([{"name":"read"}])"_json;
    f.upstream.lose(failures::sessionLost);
    f.clientCalls(7, "read");
    f.upstream.answer("tools/list");
    f.upstream.fail("call:7", failures::cutOff);
    QCOMPARE(f.told(), "tools/list_changed 7:error");
}

void FailureTest::aSafeCallIsRepeatedOnceAfterACrash()
{
    SessionFixture f;
    f.connect();
    f.clientCalls(7, "charge");
    f.clientCalls(8, "read");
    f.upstream.lose(failures::crashed);
    QCOMPARE(f.told(), "7:error");
    f.upstream.lose(failures::crashed);
    QCOMPARE(f.told(), "8:error");
    QCOMPARE(f.upstream.heard().count("call:8"), 2);
}

void FailureTest::aSafeCallIsRepeatedAfterACrashHoweverLongItHadRun()
{
    SessionFixture f;
    f.connect();
    f.clientCalls(7, "read");
    f.advance(10min);
    f.upstream.lose(failures::crashed);
    f.upstream.answer("call:7");
    QCOMPARE(f.told(), "7:ok");
}

void FailureTest::noLaterStatusClearsThatACallMayHaveRun()
{
    SessionFixture f;
    f.connect();
    f.clientCalls(7, "read");
    f.upstream.fail("call:7", failures::cutOff);
    f.upstreamGoesDown();
    f.advance(45s);
    QCOMPARE(f.told(), "7:error");
    QVERIFY(f.lastMessage().contains("may have run"));
}

void FailureTest::anEndlessRequestOutlastsTimeoutsOutagesAndOverload()
{
    SessionFixture f{{.requestTimeout = 10s}};
    f.connect();
    f.clientRequests(7, Method::Listen);
    for (int outage = 0; outage < 5; ++outage) {
        f.advance(1h);
        f.upstream.fail("subscriptions/listen", failures::cutOff);
        f.advance(1s);
        f.upstream.fail("subscriptions/listen", failures::overloadedFor(1s));
        f.advance(1min);
        f.upstream.fail("subscriptions/listen", failures::sessionLost);
        QCOMPARE(f.told(), "");
    }
}

void FailureTest::anErrorNamesTheServerTheEventAndTheRemedyAndTheSessionStays()
{
    const std::vector<std::pair<Failure, QString>> cases{
        {failures::rejected, "before calling again. The same request will probably fail again"},
        {failures::serverError, "check its effect before calling again"},
        {failures::unauthorized, "The call was not run. Ask the user to sign in"},
        {failures::misconfigured, "check the server and its settings"},
    };
    for (const auto& [failure, remedy] : cases) {
        SessionFixture f;
        f.connect();
        f.clientCalls(7);
        f.upstream.fail("call:7", failure);
        QVERIFY(f.messages.back().result()["isError"].isTrue());
        QVERIFY(f.lastMessage().contains("the MCP server docs"));
        QVERIFY(f.lastMessage().contains(failure.detail));
        QVERIFY(f.lastMessage().contains(remedy));
        QCOMPARE(f.state(), State::Connected);
        QCOMPARE(f.upstream.heard(), "call:7");
    }
}

void FailureTest::otherMethodsGetProtocolErrors()
{
    SessionFixture f;
    f.connect();
    f.upstream.failures[Method::GetPrompt] = failures::rejected;
    f.clientRequests(7, Method::GetPrompt);
    QVERIFY(f.messages.back().error());
}

const Suite<FailureTest> failureSuite;

} // namespace bk::test

#include "FailureTest.moc"
