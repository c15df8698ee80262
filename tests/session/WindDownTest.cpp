// Restarting and ending a session that has calls under way.
#include "tests/session/SessionFixture.h"
#include "tests/support/Suite.h"

#include <QTest>

namespace bk::test {

class WindDownTest : public QObject {
    Q_OBJECT
private slots:
    void aNewTargetWaitsForCallsHoweverLongAndGetsTheNewOnes();
    void behindALongCallNewOnesGoOnUntilTheRestart();
    void aRestartNowCancelsTheCallsInFlight();
    void aRestartWaitsForATaskThatNobodyAsksAbout();
    void theOldServerEndsBeforeTheNewOneStarts();
    void handBackLeavesHeldRequestsUnanswered();
    void drainAnswersWhatWasReceivedAFirstHandshakeIncluded();
    void drainTakesFiveSecondsAtMost();
    void drainDoesNotWaitForARetryThatWouldComeTooLate();
    void drainEndsAtOnceDuringBackoff();
};

void WindDownTest::aNewTargetWaitsForCallsHoweverLongAndGetsTheNewOnes()
{
    ScriptedUpstream successor;
    SessionFixture f{{.maxWait = 2h}};
    f.connect();
    f.clientCalls(7);
    f.session.restart(Patience::WaitForCalls, borrowed(successor));
    f.clientCalls(8);
    f.advance(1h);
    QCOMPARE(successor.opens, 0);

    f.upstream.answer("call:7");
    QCOMPARE(f.told(), "7:ok");
    QVERIFY(!f.upstream.heard().contains("call:8"));
    QCOMPARE(successor.heard(), "initialize initialized tools/list call:8");
}

void WindDownTest::behindALongCallNewOnesGoOnUntilTheRestart()
{
    SessionFixture f;
    f.connect();
    f.clientCalls(7);
    f.session.restart(Patience::WaitForCalls);
    f.clientCalls(8);
    QCOMPARE(f.upstream.heard(), "call:7");
    f.advance(5s);
    f.upstream.answer("call:8");
    QCOMPARE(f.upstream.opens, 1);
    f.upstream.answer("call:7");
    QCOMPARE(f.told(), "8:ok 7:ok");
    QCOMPARE(f.upstream.opens, 2);
}

void WindDownTest::aRestartNowCancelsTheCallsInFlight()
{
    SessionFixture f;
    f.connect();
    f.clientCalls(7);
    f.session.restart(Patience::WaitForCalls);
    f.session.restart(Patience::Now);
    QCOMPARE(f.told(), "7:error");
    QVERIFY(f.lastMessage().contains("may have run"));
    QCOMPARE(f.upstream.heard(), "call:7 cancelled:7 initialize initialized tools/list");
}

void WindDownTest::aRestartWaitsForATaskThatNobodyAsksAbout()
{
    SessionFixture f;
    f.connect();
    f.upstream.stalled.clear();
    f.upstream.results[Method::CallTool] = R"({"task":{"taskId":"t","status":"working"}})"_json;
    f.upstream.results[Method::GetTask] = R"({"taskId":"t","status":"working"})"_json;
    f.clientRequests(7, Method::CallTool, R"({"name":"render","task":{}})"_json);
    f.session.restart(Patience::WaitForCalls);
    f.clientRequests(8, Method::GetTask, R"({"taskId":"t"})"_json);
    QCOMPARE(f.told(), "7:ok 8:ok");
    f.advance(1h);
    QCOMPARE(f.upstream.opens, 1);

    f.upstream.results[Method::GetTask] = R"({"taskId":"t","status":"completed"})"_json;
    f.advance(5s);
    QCOMPARE(f.upstream.opens, 2);
}

void WindDownTest::theOldServerEndsBeforeTheNewOneStarts()
{
    ScriptedUpstream successor;
    SessionFixture f;
    f.connect();
    f.upstream.isSlowToClose = true;
    f.session.restart(Patience::WaitForCalls, borrowed(successor));
    f.clientCalls(7);
    f.advance(3s);
    QCOMPARE(successor.opens, 0);
    f.upstream.closed();
    QCOMPARE(successor.heard(), "initialize initialized tools/list call:7");
}

void WindDownTest::handBackLeavesHeldRequestsUnanswered()
{
    SessionFixture f;
    f.connect();
    f.upstreamGoesDown();
    f.clientCalls(7);
    f.upstreamComesBack();
    f.advance(250ms);
    f.session.end(WindDown::Goal::HandBack);
    f.clientCalls(8);
    f.upstream.answer("call:7");
    QCOMPARE(f.holds.join(' '), "+7 -7 +8");
    QCOMPARE(f.told(), "7:ok");
    QVERIFY(f.endedCleanly == true);
}

void WindDownTest::drainAnswersWhatWasReceivedAFirstHandshakeIncluded()
{
    SessionFixture f;
    f.upstream.stalled.insert(Method::Initialize);
    f.clientInitializes();
    f.clientCalls(7);
    f.relay.terminate();
    f.upstream.answer("initialize");
    f.upstream.answer("call:7");
    QCOMPARE(f.told(), "0:ok 7:ok");
    QVERIFY(f.endedCleanly == true);
}

void WindDownTest::drainTakesFiveSecondsAtMost()
{
    SessionFixture f;
    f.connect();
    f.clientCalls(7);
    f.relay.terminate();
    f.advance(4999ms);
    QVERIFY(!f.endedCleanly);
    f.advance(1ms);
    QCOMPARE(f.told(), "7:error");
    QVERIFY(f.endedCleanly == false);
}

void WindDownTest::drainDoesNotWaitForARetryThatWouldComeTooLate()
{
    SessionFixture f;
    f.connect();
    f.clientCalls(7);
    f.upstream.fail("call:7", failures::overloadedFor(30s));
    f.relay.terminate();
    QCOMPARE(f.told(), "7:error");
    QVERIFY(f.endedCleanly == true);
}

void WindDownTest::drainEndsAtOnceDuringBackoff()
{
    SessionFixture f;
    f.connect();
    f.upstreamGoesDown();
    f.clientCalls(7);
    f.relay.terminate();
    QCOMPARE(f.told(), "7:error");
    QVERIFY(f.endedCleanly == true);
}

const Suite<WindDownTest> windDownSuite;

} // namespace bk::test

#include "WindDownTest.moc"
