// A server that is connected and answers nothing.
#include "tests/session/SessionFixture.h"
#include "tests/support/Suite.h"

#include <QTest>

namespace bk::test {

class StallTest : public QObject {
    Q_OBJECT
private slots:
    void aSilentServerIsPingedAndThenStalledUntilItAnswers();
    void aServerThatAnswersPingsOrReportsProgressIsOnlyBusy();
};

void StallTest::aSilentServerIsPingedAndThenStalledUntilItAnswers()
{
    SessionFixture f;
    f.connect();
    f.upstream.stalled.insert(Method::Ping);
    f.advance(1h);
    f.clientCalls(7);
    f.advance(4999ms);
    QCOMPARE(f.upstream.heard(), "call:7");
    f.advance(10s);
    QCOMPARE(f.state(), State::Connected);
    f.advance(1ms);
    QCOMPARE(f.state(), State::Stalled);
    QCOMPARE(f.session.health().errorCode, ErrorCode::Stalled);

    f.advance(1h);
    QCOMPARE(f.upstream.heard(), "ping");
    f.upstream.answer("call:7");
    QCOMPARE(f.told(), "7:ok");
    QCOMPARE(f.state(), State::Connected);
}

void StallTest::aServerThatAnswersPingsOrReportsProgressIsOnlyBusy()
{
    SessionFixture f;
    f.connect();
    f.clientCalls(7);
    for (int n = 0; n < 10; ++n) {
        f.advance(4s);
        f.upstream.says(progressOf(7));
    }
    QCOMPARE(f.upstream.heard(), "call:7");
    f.advance(1min);
    QCOMPARE(f.state(), State::Connected);
}

const Suite<StallTest> stallSuite;

} // namespace bk::test

#include "StallTest.moc"
