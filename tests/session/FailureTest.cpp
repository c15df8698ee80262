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
    void noLaterStatusClearsThatACallMayHaveRun();
    void anEndlessRequestOutlastsTimeoutsOutagesAndOverload();
    void anErrorNamesTheServerTheEventAndTheRemedyAndTheSessionStays();
    void otherMethodsGetProtocolErrors();
};

void FailureTest::aCallThatDidNotLeaveIsBuffered()
{
    for (const Cause cause : {Cause::Refused, Cause::Unreachable}) {
        SessionFixture f;
        f.connect();
        f.upstream.outage = {cause};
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
    f.upstream.failures[Method::CallTool] = f.upstream.failures[Method::Ping] = {Cause::Overloaded};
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
    f.upstream.failures[Method::CallTool] = {Cause::Overloaded};
    for (int id = 1; id <= 10; ++id)
        f.clientCalls(id);
    QCOMPARE(other.state(), State::Connected);
    other.clientCalls(7);
    other.upstream.fail("call:7", {Cause::Overloaded});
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
    f.upstream.outage = Failure{Cause::Refused};
    for (int id = 1; id <= 12; ++id)
        f.upstream.fail(QString("call:%1").arg(id), {Cause::OutcomeUnknown});
    f.upstream.listener->lost({Cause::Refused});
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
    f.upstream.failures[Method::CallTool] = {Cause::Overloaded};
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
    f.upstream.failures[Method::Ping] = {Cause::SessionLost};
    f.entry->breaker.trip(f.entry->now(), {Cause::Overloaded});
    f.advance(1min);
    QCOMPARE(f.upstream.opens, 2);
}

void FailureTest::retryAfterIsAMinimumWithNoJitter()
{
    SessionFixture f;
    f.connect();
    f.clientCalls(7);
    f.upstream.fail("call:7", {.cause = Cause::Overloaded, .retryAfter = 3s});
    f.advance(2999ms);
    QCOMPARE(f.upstream.heard(), "call:7");
    f.advance(1ms);
    QCOMPARE(f.upstream.heard(), "call:7");
    f.upstream.fail("call:7", {.cause = Cause::Overloaded, .retryAfter = 50s});
    QCOMPARE(f.told(), "7:error");
    QVERIFY(f.lastWords().contains("Try again in 50s"));
}

void FailureTest::anOverloadedHandshakeUsesOnlyTheBackoff()
{
    SessionFixture f;
    f.upstream.failures[Method::Initialize] = {.cause = Cause::Overloaded, .retryAfter = 9s};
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
        f.upstream.failures[method] = {Cause::SessionLost};
        f.clientRequests(7, method);
        QCOMPARE(f.upstream.opens, 4);
        QCOMPARE(f.told(), "7:error");
    }
}

void FailureTest::aHandshakeThatGets404TooBacksOff()
{
    SessionFixture f;
    f.connect();
    f.upstream.failures[Method::CallTool] = f.upstream.failures[Method::Initialize] = {Cause::SessionLost};
    f.clientCalls(7);
    f.advance(4s);
    QCOMPARE(f.upstream.heard(), "call:7 initialize");
    QCOMPARE(f.state(), State::Reconnecting);
}

void FailureTest::aPingDecidesWhetherADoubtedSessionIsLost()
{
    SessionFixture f;
    f.connect();
    const Failure doubt{Cause::SessionInDoubt, "bad session", 400};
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
    for (const Cause end : {Cause::SessionLost, Cause::Refused}) {
        SessionFixture f;
        f.connect();
        f.clientCalls(7);
        f.upstream.listener->lost({end});
        f.session.retry();
        f.upstream.heard();
        f.upstream.fail("call:7", {Cause::SessionInDoubt, "session expired", 200});
        QCOMPARE(f.upstream.heard(), end == Cause::SessionLost ? "call:7" : "");
        QCOMPARE(f.lastWords().contains("may have run"), end == Cause::Refused);
    }
}

void FailureTest::onlyASafeCallIsRepeatedAfterAnUnknownOutcome()
{
    SessionFixture f;
    f.connect();
    f.clientCalls(7, "charge");
    f.clientCalls(8, "read");
    f.upstream.fail("call:7", {Cause::OutcomeUnknown});
    f.upstream.fail("call:8", {Cause::OutcomeUnknown});
    f.advance(1s);
    QCOMPARE(f.upstream.heard(), "call:7 call:8 ping call:8");
    QCOMPARE(f.told(), "7:error");
    QVERIFY(f.lastWords().contains("may have run and was not repeated"));
}

void FailureTest::a404IsALostSessionOnlyIfAPingGetsItToo()
{
    const Failure notFound{Cause::SessionLost, "HTTP 404", 404};
    SessionFixture f;
    f.connect();
    f.clientCalls(7);
    f.upstream.fail("call:7", notFound);
    QCOMPARE(f.told(), "7:error");
    QVERIFY(f.lastWords().contains("may have run"));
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
    f.upstream.fail("call:7", {Cause::OutcomeUnknown});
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
    f.upstream.lose({Cause::SessionLost});
    f.clientCalls(7, "read");
    f.upstream.answer("tools/list");
    f.upstream.fail("call:7", {Cause::OutcomeUnknown});
    QCOMPARE(f.told(), "tools/list_changed 7:error");
}

void FailureTest::aSafeCallIsRepeatedOnceAfterACrash()
{
    SessionFixture f;
    f.connect();
    f.clientCalls(7, "charge");
    f.clientCalls(8, "read");
    f.upstream.lose({Cause::Crashed});
    QCOMPARE(f.told(), "7:error");
    f.upstream.lose({Cause::Crashed});
    QCOMPARE(f.told(), "8:error");
    QCOMPARE(f.upstream.heard().count("call:8"), 2);
}

void FailureTest::noLaterStatusClearsThatACallMayHaveRun()
{
    SessionFixture f;
    f.connect();
    f.clientCalls(7, "read");
    f.upstream.fail("call:7", {Cause::OutcomeUnknown});
    f.upstreamGoesDown();
    f.advance(45s);
    QCOMPARE(f.told(), "7:error");
    QVERIFY(f.lastWords().contains("may have run"));
}

void FailureTest::anEndlessRequestOutlastsTimeoutsOutagesAndOverload()
{
    SessionFixture f{{.requestTimeout = 10s}};
    f.connect();
    f.clientRequests(7, Method::Listen);
    for (int outage = 0; outage < 5; ++outage) {
        f.advance(1h);
        f.upstream.fail("subscriptions/listen", {Cause::OutcomeUnknown});
        f.advance(1s);
        f.upstream.fail("subscriptions/listen", {.cause = Cause::Overloaded, .retryAfter = 1s});
        f.advance(1min);
        f.upstream.fail("subscriptions/listen", {Cause::SessionLost});
        QCOMPARE(f.told(), "");
    }
}

void FailureTest::anErrorNamesTheServerTheEventAndTheRemedyAndTheSessionStays()
{
    const std::vector<std::pair<Failure, QString>> cases{
        {{Cause::Rejected, "its words", 422}, "before calling again. The same request will probably fail again"},
        {{Cause::Rejected, "its words", 500}, "check its effect before calling again"},
        {{.cause = Cause::Unauthorized, .detail = "its words", .isRefusal = true},
         "The call was not run. Ask the user to sign in"},
        {{Cause::Misconfigured, "its words"}, "check the server and its settings"},
    };
    for (const auto& [failure, remedy] : cases) {
        SessionFixture f;
        f.connect();
        f.clientCalls(7);
        f.upstream.fail("call:7", failure);
        QVERIFY(f.messages.back().result()["isError"].isTrue());
        QVERIFY(f.lastWords().contains("the MCP server docs"));
        QVERIFY(f.lastWords().contains("its words"));
        QVERIFY(f.lastWords().contains(remedy));
        QCOMPARE(f.state(), State::Connected);
        QCOMPARE(f.upstream.heard(), "call:7");
    }
}

void FailureTest::otherMethodsGetProtocolErrors()
{
    SessionFixture f;
    f.connect();
    f.upstream.failures[Method::GetPrompt] = {Cause::Rejected};
    f.clientRequests(7, Method::GetPrompt);
    QVERIFY(f.messages.back().error());
}

const Suite<FailureTest> failureSuite;

} // namespace bk::test

#include "FailureTest.moc"
