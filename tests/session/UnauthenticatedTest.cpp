// What a 401 leads to: one new session, and only then a sign-in or an error.
#include "tests/session/SessionFixture.h"
#include "tests/support/Suite.h"

#include <QTest>

namespace bk::test {

class UnauthenticatedTest : public QObject {
    Q_OBJECT
private slots:
    void callsThatGet401ShareOneNewSession();
    void aSecond401LeadsToTheSignIn();
    void aHandshakeThatGets401TooLeadsToTheSignIn();
    void a401ThatStaysCostsOneSessionInAMinute();
    void pingsThatKeepGetting401CostOneSession();
    void aSessionThatIsResumedWith401IsRebuilt();
    void aStepUpKeepsTheSession();
};

namespace {

const Failure wantsToken{Delivery::Refused, ErrorCode::NeedsLogin, "HTTP 401", 401};
const Failure refusesHeader{Delivery::Refused, ErrorCode::Unauthorized, "HTTP 401", 401};

const Suite<UnauthenticatedTest> unauthenticatedSuite;

} // namespace

void UnauthenticatedTest::callsThatGet401ShareOneNewSession()
{
    for (const Failure& failure : {wantsToken, refusesHeader}) {
        SessionFixture f;
        f.connect();
        for (int losses = 1; losses <= 3; ++losses) {
            f.clientCalls(7);
            f.clientCalls(8);
            f.upstream.fail("call:7", failure);
            f.upstream.fail("call:8", failure);
            f.upstream.answer("call:7");
            f.upstream.answer("call:8");
            QCOMPARE(f.told(), "7:ok 8:ok");
            QCOMPARE(f.upstream.opens, 1 + losses);
        }
        QCOMPARE(f.upstream.signIns, 0);
        QCOMPARE(f.state(), State::Connected);
    }
}

void UnauthenticatedTest::aSecond401LeadsToTheSignIn()
{
    SessionFixture f;
    f.connect();
    f.clientCalls(7);
    f.upstream.fail("call:7", wantsToken);
    QCOMPARE(f.upstream.signIns, 0);
    f.upstream.fail("call:7", wantsToken);
    QCOMPARE(f.upstream.signIns, 1);
    f.upstream.listener->signInEnded({});
    f.upstream.answer("call:7");
    QCOMPARE(f.told(), "7:ok");
    QCOMPARE(f.upstream.opens, 2);
}

void UnauthenticatedTest::aHandshakeThatGets401TooLeadsToTheSignIn()
{
    SessionFixture f;
    f.connect();
    f.upstream.failures[Method::Initialize] = wantsToken;
    f.clientCalls(7);
    f.upstream.fail("call:7", wantsToken);
    QCOMPARE(f.upstream.signIns, 1);
    f.upstream.failures.clear();
    f.upstream.listener->signInEnded({});
    f.upstream.answer("call:7");
    QCOMPARE(f.told(), "7:ok");
}

void UnauthenticatedTest::a401ThatStaysCostsOneSessionInAMinute()
{
    SessionFixture f;
    f.connect();
    f.upstream.failures[Method::CallTool] = refusesHeader;
    for (int round = 0; round < 10; ++round) {
        f.clientCalls(7);
        f.clientRequests(8, Method::ReadResource);
        QCOMPARE(f.told(), "7:error 8:ok");
        f.advance(5s);
    }
    QCOMPARE(f.upstream.opens, 2);
    f.advance(10s);
    f.clientCalls(7);
    QCOMPARE(f.upstream.opens, 3);
}

void UnauthenticatedTest::pingsThatKeepGetting401CostOneSession()
{
    SessionFixture f;
    f.connect();
    f.upstream.failures[Method::Ping] = wantsToken;
    f.session.checkConnection();
    QCOMPARE(f.state(), State::Connected);
    f.session.checkConnection();
    QCOMPARE(f.state(), State::NeedsLogin);
    QCOMPARE(f.upstream.opens, 2);
    QCOMPARE(f.upstream.signIns, 0);
}

void UnauthenticatedTest::aSessionThatIsResumedWith401IsRebuilt()
{
    SessionFixture f;
    f.upstream.keepsSessions = true;
    f.connect();
    f.upstreamGoesDown();
    f.clientCalls(7);
    f.upstream.failures[Method::Ping] = wantsToken;
    f.upstreamComesBack();
    f.advance(1s);
    QCOMPARE(f.upstream.signIns, 0);
    f.upstream.answer("call:7");
    QCOMPARE(f.told(), "7:ok");
}

void UnauthenticatedTest::aStepUpKeepsTheSession()
{
    SessionFixture f;
    f.connect();
    f.clientCalls(7);
    f.upstream.fail("call:7", {Delivery::Refused, ErrorCode::NeedsLogin, "HTTP 403", 403});
    QCOMPARE(f.upstream.signIns, 1);
    QCOMPARE(f.upstream.opens, 1);
}

} // namespace bk::test

#include "UnauthenticatedTest.moc"
