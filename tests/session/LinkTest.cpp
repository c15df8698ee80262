// Reconnecting, crashes and the orders that a session obeys.
#include "tests/session/SessionFixture.h"
#include "tests/support/Suite.h"

#include <QTest>

namespace bk::test {

class LinkTest : public QObject {
    Q_OBJECT
private slots:
    void backsOffByOneTwoFourEightEight();
    void knocksWhileARequestWaitsWithoutUsingUpTheBackoff();
    void doesNotKnockOnAnUnreachableServerUntilTheNetworkChanges();
    void knocksOnceForEachCallAfterRefusedCredentials();
    void whatTheUpstreamCanAnswerItselfDoesNotWaitOutAnOutage();
    void givesUpAfterMaxDisconnectedTimeUntilTheNextCall();
    void replaysEachStepAfterTheOneBeforeIsAcknowledged();
    void resumesASessionThatSurvivedAndReplacesOneThatDidNot();
    void passesOnTheRefusalOfAFirstHandshake();
    void restartsAtOnceAfterAFirstCrashOrAGoodRunButBacksOffInALoop();
    void backsOffFromAServerThatCrashesBeforeItOpens();
    void saysOnceThatStateIsLostIfTheServerHadServedCalls();
    void anExitOnTheProbeIsAnAnswerAndNoCrash();
    void anExitAfterAnAnsweredProbeIsACrash();
    void anIgnoredProbeGetsAnErrorAfterFiveSeconds();
    void switchedOffRefusesCallsUntilSwitchedOn();
    void restartLetsCallsFinishAndHoldsNewOnes();
    void handBackLeavesHeldRequestsUnanswered();
    void drainAnswersWhatWasReceivedAFirstHandshakeIncluded();
    void drainTakesFiveSecondsAtMost();
    void drainDoesNotWaitForARetryThatWouldComeTooLate();
    void drainEndsAtOnceDuringBackoff();
};

void LinkTest::backsOffByOneTwoFourEightEight()
{
    SessionFixture f;
    f.connect();
    f.upstreamGoesDown();
    int attempt = 0;
    for (const int factor : {1, 2, 4, 8, 8}) {
        const Duration wait = f.retryIn();
        QVERIFY(wait >= factor * 4250ms && wait <= factor * 5750ms);
        QCOMPARE(f.session.health().attempt, ++attempt);
        f.advance(wait - 1ms);
        QCOMPARE(f.upstream.opens, attempt);
        f.advance(1ms);
    }
    f.upstreamComesBack();
    f.session.retry();
    QCOMPARE(f.state(), State::Connected);
    f.upstreamGoesDown();
    QVERIFY(f.retryIn() <= 5750ms);
}

void LinkTest::knocksWhileARequestWaitsWithoutUsingUpTheBackoff()
{
    SessionFixture f;
    f.connect();
    f.upstreamGoesDown();
    f.clientCalls(7);
    f.advance(1s);
    QCOMPARE(f.upstream.opens, 5);
    QCOMPARE(f.session.health().attempt, 1);
    f.upstreamComesBack();
    f.advance(250ms);
    QCOMPARE(f.upstream.heard(), "initialize initialized tools/list call:7");
}

void LinkTest::doesNotKnockOnAnUnreachableServerUntilTheNetworkChanges()
{
    SessionFixture f;
    f.connect();
    f.upstreamGoesDown(Cause::Unreachable);
    f.clientCalls(7);
    f.upstreamComesBack();
    f.advance(4s);
    QCOMPARE(f.upstream.heard(), "");
    f.session.networkChanged();
    QCOMPARE(f.upstream.heard(), "initialize initialized tools/list call:7");
}

void LinkTest::knocksOnceForEachCallAfterRefusedCredentials()
{
    SessionFixture f;
    f.connect();
    f.upstreamGoesDown(Cause::Unauthorized);
    const int opens = f.upstream.opens;
    f.clientCalls(7);
    f.advance(2s);
    QCOMPARE(f.told(), "7:error");
    QCOMPARE(f.upstream.opens, opens + 1);
}

void LinkTest::whatTheUpstreamCanAnswerItselfDoesNotWaitOutAnOutage()
{
    SessionFixture f;
    f.connect();
    f.upstreamGoesDown();
    f.upstream.answeredItself = {Method::ListPrompts};
    f.clientCalls(7);
    f.clientRequests(8, Method::ListPrompts);
    QCOMPARE(f.told(), "8:ok");
    QCOMPARE(f.state(), State::Reconnecting);
}

void LinkTest::givesUpAfterMaxDisconnectedTimeUntilTheNextCall()
{
    SessionFixture f{{.maxDisconnectedTime = 10s}};
    f.connect();
    f.upstreamGoesDown(Cause::Unreachable);
    f.clientCalls(7);
    f.advance(9999ms);
    QCOMPARE(f.told(), "");
    f.advance(1ms);
    QCOMPARE(f.told(), "7:error");
    QCOMPARE(f.state(), State::Failed);
    f.upstreamComesBack();
    f.advance(1h);
    QCOMPARE(f.upstream.heard(), "");
    f.clientCalls(8);
    QCOMPARE(f.upstream.heard(), "initialize initialized tools/list call:8");
}

void LinkTest::replaysEachStepAfterTheOneBeforeIsAcknowledged()
{
    SessionFixture f;
    f.connect();
    f.clientRequests(1, Method::Subscribe, R"({"uri":"a"})"_json);
    f.clientRequests(2, Method::Subscribe, R"({"uri":"b"})"_json);
    f.clientRequests(3, Method::Unsubscribe, R"({"uri":"a"})"_json);
    f.clientRequests(4, Method::SetLevel, R"({"level":"debug"})"_json);
    QCOMPARE(f.told(), "1:ok 2:ok 3:ok 4:ok");
    f.upstream.heard();
    f.upstream.stalled.insert({Method::Initialize, Method::Initialized, Method::SetLevel, Method::Subscribe});
    f.upstream.lose({Cause::SessionLost});
    f.clientCalls(7);
    f.clientCalls(8);
    for (const char* step : {"initialize", "initialized", "logging/setLevel", "resources/subscribe"}) {
        QCOMPARE(f.upstream.heard(), step);
        f.upstream.answer(step);
    }
    QCOMPARE(f.upstream.heard(), "tools/list call:7 call:8");
    QCOMPARE(f.told(), "");
}

void LinkTest::resumesASessionThatSurvivedAndReplacesOneThatDidNot()
{
    SessionFixture f;
    f.connect();
    f.upstream.keepsSessions = true;
    f.upstreamGoesDown();
    f.upstreamComesBack();
    f.advance(6s);
    QCOMPARE(f.upstream.heard(), "ping");
    f.upstreamGoesDown();
    f.upstreamComesBack();
    f.upstream.failures[Method::Ping] = {Cause::SessionLost};
    f.advance(6s);
    QCOMPARE(f.upstream.heard(), "ping initialize initialized tools/list");
}

void LinkTest::passesOnTheRefusalOfAFirstHandshake()
{
    SessionFixture f;
    f.upstream.failures[Method::Initialize] = {Cause::Rejected, "no such revision", 400};
    f.clientInitializes();
    QCOMPARE(f.told(), "0:error");
    QVERIFY(f.lastWords().contains("no such revision"));
    f.upstream.failures.clear();
    f.clientInitializes();
    QCOMPARE(f.told(), "0:ok");
}

void LinkTest::restartsAtOnceAfterAFirstCrashOrAGoodRunButBacksOffInALoop()
{
    SessionFixture f;
    f.connect();
    f.upstream.lose({Cause::Crashed});
    QCOMPARE(f.state(), State::Connected);
    f.upstream.lose({Cause::Crashed});
    QCOMPARE(f.state(), State::Reconnecting);
    f.advance(f.retryIn());
    f.upstream.lose({Cause::Crashed});
    QVERIFY(f.retryIn() >= 8500ms);
    f.advance(f.retryIn() + 10s);
    f.upstream.lose({Cause::Crashed});
    QCOMPARE(f.state(), State::Connected);
    QCOMPARE(f.session.crashes(), 4);
}

void LinkTest::backsOffFromAServerThatCrashesBeforeItOpens()
{
    SessionFixture f;
    f.connect();
    f.advance(1min);
    f.upstreamGoesDown(Cause::Crashed);
    QCOMPARE(f.upstream.opens, 2);
    QCOMPARE(f.state(), State::Reconnecting);
}

void LinkTest::saysOnceThatStateIsLostIfTheServerHadServedCalls()
{
    SessionFixture f{{.serverHoldsState = true}};
    f.connect();
    const auto nextResultHasNote = [&f] {
        f.clientCalls(7);
        f.upstream.answer("call:7");
        return std::ranges::any_of(f.messages.back().result()["content"].elements(), isStateLostNote);
    };
    f.upstream.lose({Cause::Crashed});
    QVERIFY(!nextResultHasNote());
    f.advance(10s);
    f.upstream.lose({Cause::Crashed});
    QVERIFY(nextResultHasNote());
    QVERIFY(!nextResultHasNote());
}

void LinkTest::anExitOnTheProbeIsAnAnswerAndNoCrash()
{
    SessionFixture f;
    f.upstream.stalled.insert(Method::Discover);
    f.clientRequests(1, Method::Discover);
    f.upstream.lose({Cause::Crashed});
    QVERIFY(f.lastWords().contains("-32601"));
    f.clientInitializes();
    QCOMPARE(f.told(), "1:error 0:ok");
    QCOMPARE(f.upstream.heard(), "server/discover initialize initialized");
    QCOMPARE(f.session.crashes(), 0);
}

void LinkTest::anExitAfterAnAnsweredProbeIsACrash()
{
    SessionFixture f;
    f.clientRequests(1, Method::Discover);
    f.upstream.lose({Cause::Crashed});
    QCOMPARE(f.session.crashes(), 1);
}

void LinkTest::anIgnoredProbeGetsAnErrorAfterFiveSeconds()
{
    SessionFixture f;
    f.upstream.stalled.insert(Method::Discover);
    f.clientRequests(1, Method::Discover);
    f.advance(5s);
    QCOMPARE(f.told(), "1:error");
}

void LinkTest::switchedOffRefusesCallsUntilSwitchedOn()
{
    SessionFixture f;
    f.connect();
    f.session.setEnabled(false);
    f.clientCalls(7);
    QCOMPARE(f.told(), "7:error");
    QVERIFY(f.lastWords().contains("docs is switched off"));
    QCOMPARE(f.state(), State::Off);
    f.session.setEnabled(true);
    QCOMPARE(f.upstream.heard(), "initialize initialized tools/list");
}

void LinkTest::restartLetsCallsFinishAndHoldsNewOnes()
{
    SessionFixture f;
    f.connect();
    ScriptedUpstream successor;
    f.clientCalls(7);
    f.clientCalls(8);
    f.session.restart(successor, f.config);
    f.clientCalls(9);
    f.upstream.answer("call:7");
    f.advance(5s);
    QCOMPARE(f.told(), "7:ok 8:error");
    QVERIFY(f.lastWords().contains("may have run"));
    QCOMPARE(f.upstream.heard(), "call:7 call:8 cancelled:8");
    QCOMPARE(successor.heard(), "initialize initialized tools/list call:9");
}

void LinkTest::handBackLeavesHeldRequestsUnanswered()
{
    SessionFixture f;
    f.connect();
    f.upstreamGoesDown();
    f.clientCalls(7);
    f.upstreamComesBack();
    f.advance(250ms);
    f.session.handBack();
    f.clientCalls(8);
    f.upstream.answer("call:7");
    QCOMPARE(f.remarks.join(' '), "+7 -7 +8");
    QCOMPARE(f.told(), "7:ok");
    QVERIFY(f.ending == Ending::Drained);
}

void LinkTest::drainAnswersWhatWasReceivedAFirstHandshakeIncluded()
{
    SessionFixture f;
    f.upstream.stalled.insert(Method::Initialize);
    f.clientInitializes();
    f.clientCalls(7);
    f.session.drain();
    f.upstream.answer("initialize");
    f.upstream.answer("call:7");
    QCOMPARE(f.told(), "0:ok 7:ok");
    QVERIFY(f.ending == Ending::Drained);
}

void LinkTest::drainTakesFiveSecondsAtMost()
{
    SessionFixture f;
    f.connect();
    f.clientCalls(7);
    f.session.drain();
    f.advance(4999ms);
    QVERIFY(!f.ending);
    f.advance(1ms);
    QCOMPARE(f.told(), "7:error");
    QVERIFY(f.ending == Ending::TimedOut);
}

void LinkTest::drainDoesNotWaitForARetryThatWouldComeTooLate()
{
    SessionFixture f;
    f.connect();
    f.clientCalls(7);
    f.upstream.fail("call:7", {.cause = Cause::Overloaded, .retryAfter = 30s});
    f.session.drain();
    QCOMPARE(f.told(), "7:error");
    QVERIFY(f.ending == Ending::Drained);
}

void LinkTest::drainEndsAtOnceDuringBackoff()
{
    SessionFixture f;
    f.connect();
    f.upstreamGoesDown();
    f.clientCalls(7);
    f.session.drain();
    QCOMPARE(f.told(), "7:error");
    QVERIFY(f.ending == Ending::Drained);
}

const Suite<LinkTest> linkSuite;

} // namespace bk::test

#include "LinkTest.moc"
