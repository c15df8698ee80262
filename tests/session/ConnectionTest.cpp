// Reconnecting, crashes and switching off.
#include "relay/Note.h"
#include "tests/session/SessionFixture.h"
#include "tests/support/Suite.h"

#include <QTest>

namespace bk::test {

class ConnectionTest : public QObject {
    Q_OBJECT
private slots:
    void backsOffByOneTwoFourEightEight();
    void triesOftenWhileARequestWaitsWithoutUsingUpTheBackoff();
    void leavesAnUnreachableServerAloneUntilTheNetworkChanges();
    void triesOnceForEachCallAfterRefusedCredentials();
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
};

void ConnectionTest::backsOffByOneTwoFourEightEight()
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
    f.session.retryNow();
    QCOMPARE(f.state(), State::Connected);
    f.upstreamGoesDown();
    QVERIFY(f.retryIn() <= 5750ms);
}

void ConnectionTest::triesOftenWhileARequestWaitsWithoutUsingUpTheBackoff()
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

void ConnectionTest::leavesAnUnreachableServerAloneUntilTheNetworkChanges()
{
    SessionFixture f;
    f.connect();
    f.upstreamGoesDown(failures::unreachable);
    f.clientCalls(7);
    f.upstreamComesBack();
    f.advance(4s);
    QCOMPARE(f.upstream.heard(), "");
    f.session.networkChanged();
    QCOMPARE(f.upstream.heard(), "initialize initialized tools/list call:7");
}

void ConnectionTest::triesOnceForEachCallAfterRefusedCredentials()
{
    SessionFixture f;
    f.connect();
    f.upstreamGoesDown(failures::unauthorized);
    const int opens = f.upstream.opens;
    f.clientCalls(7);
    f.advance(2s);
    QCOMPARE(f.told(), "7:error");
    QCOMPARE(f.upstream.opens, opens + 1);
}

void ConnectionTest::givesUpAfterMaxDisconnectedTimeUntilTheNextCall()
{
    SessionFixture f{{.maxDisconnectedTime = 10s}};
    f.connect();
    f.upstreamGoesDown(failures::unreachable);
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

void ConnectionTest::replaysEachStepAfterTheOneBeforeIsAcknowledged()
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
    f.upstream.lose(failures::sessionLost);
    f.clientCalls(7);
    f.clientCalls(8);
    for (const char* step : {"initialize", "initialized", "logging/setLevel", "resources/subscribe"}) {
        QCOMPARE(f.upstream.heard(), step);
        f.upstream.answer(step);
    }
    QCOMPARE(f.upstream.heard(), "tools/list call:7 call:8");
    QCOMPARE(f.told(), "");
}

void ConnectionTest::resumesASessionThatSurvivedAndReplacesOneThatDidNot()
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
    f.upstream.failures[Method::Ping] = failures::sessionLost;
    f.advance(6s);
    QCOMPARE(f.upstream.heard(), "ping initialize initialized tools/list");
}

void ConnectionTest::passesOnTheRefusalOfAFirstHandshake()
{
    SessionFixture f;
    f.upstream.failures[Method::Initialize] = failures::rejected;
    f.clientInitializes();
    QCOMPARE(f.told(), "0:error");
    QVERIFY(f.lastMessage().contains("its words"));
    QCOMPARE(f.session.health().errorCode, ErrorCode::HandshakeRefused);
    f.upstream.failures.clear();
    f.clientInitializes();
    QCOMPARE(f.told(), "0:ok");
}

void ConnectionTest::restartsAtOnceAfterAFirstCrashOrAGoodRunButBacksOffInALoop()
{
    SessionFixture f;
    f.connect();
    f.upstream.lose(failures::crashed);
    QCOMPARE(f.state(), State::Connected);
    f.upstream.lose(failures::crashed);
    QCOMPARE(f.state(), State::Reconnecting);
    f.advance(f.retryIn());
    f.upstream.lose(failures::crashed);
    QVERIFY(f.retryIn() >= 8500ms);
    f.advance(f.retryIn() + 10s);
    f.upstream.lose(failures::crashed);
    QCOMPARE(f.state(), State::Connected);
    QCOMPARE(f.session.crashes(), 4);
}

void ConnectionTest::backsOffFromAServerThatCrashesBeforeItOpens()
{
    SessionFixture f;
    f.connect();
    f.advance(1min);
    f.upstreamGoesDown(failures::crashed);
    QCOMPARE(f.upstream.opens, 2);
    QCOMPARE(f.state(), State::Reconnecting);
}

void ConnectionTest::saysOnceThatStateIsLostIfTheServerHadServedCalls()
{
    SessionFixture f{{.kind = Kind::Local}};
    f.connect();
    const auto nextResultHasNote = [&f] {
        f.clientCalls(7);
        f.upstream.answer("call:7");
        return std::ranges::any_of(f.messages.back().result()["content"].elements(), isNoteBlock);
    };
    f.upstream.lose(failures::crashed);
    QVERIFY(!nextResultHasNote());
    f.advance(10s);
    f.upstream.lose(failures::crashed);
    QVERIFY(nextResultHasNote());
    QVERIFY(!nextResultHasNote());
}

void ConnectionTest::anExitOnTheProbeIsAnAnswerAndNoCrash()
{
    SessionFixture f;
    f.upstream.stalled.insert(Method::Discover);
    f.clientRequests(1, Method::Discover);
    f.upstream.lose(failures::crashed);
    QVERIFY(f.lastMessage().contains("-32601"));
    f.clientInitializes();
    QCOMPARE(f.told(), "1:error 0:ok");
    QCOMPARE(f.upstream.heard(), "server/discover initialize initialized");
    QCOMPARE(f.session.crashes(), 0);
}

void ConnectionTest::anExitAfterAnAnsweredProbeIsACrash()
{
    SessionFixture f;
    f.clientRequests(1, Method::Discover);
    f.upstream.lose(failures::crashed);
    QCOMPARE(f.session.crashes(), 1);
}

void ConnectionTest::anIgnoredProbeGetsAnErrorAfterFiveSeconds()
{
    SessionFixture f;
    f.upstream.stalled.insert(Method::Discover);
    f.clientRequests(1, Method::Discover);
    f.advance(5s);
    QCOMPARE(f.told(), "1:error");
}

void ConnectionTest::switchedOffRefusesCallsUntilSwitchedOn()
{
    SessionFixture f;
    f.connect();
    f.session.setEnabled(false);
    f.clientCalls(7);
    QCOMPARE(f.told(), "7:error");
    QVERIFY(f.lastMessage().contains("docs is switched off"));
    QCOMPARE(f.state(), State::Off);
    f.session.setEnabled(true);
    QCOMPARE(f.upstream.heard(), "initialize initialized tools/list");
}

const Suite<ConnectionTest> connectionSuite;

} // namespace bk::test

#include "ConnectionTest.moc"
