// When a Supervisor that a client started ends, on a fake clock.
#include "manage/supervisor/IdleExit.h"

#include "tests/support/Suite.h"

#include <QTest>

namespace bk::test {

class IdleExitTest : public QObject {
    Q_OBJECT
private slots:
    void endsAMinuteAfterItsLastUse();
    void endsAtOnceAfterEjectButWaitsForItsFirstClient();
};

void IdleExitTest::endsAMinuteAfterItsLastUse()
{
    for (const IdleExit::Use use :
         {IdleExit::Use{.hasClients = true}, {.hasCallsInFlight = true}, {.hasLaunchedProgram = true}}) {
        IdleExit rule;
        const Instant start;
        QVERIFY(!rule.update({}, start));
        QVERIFY(!rule.update(use, start + 59s));
        QVERIFY(!rule.update(use, start + 1000s));
        QVERIFY(!rule.update({}, start + 1001s));
        QVERIFY(!rule.update({}, start + 1060s));
        QVERIFY(rule.update({}, start + 1061s));
    }
}

void IdleExitTest::endsAtOnceAfterEjectButWaitsForItsFirstClient()
{
    IdleExit rule;
    const Instant start;
    QVERIFY(!rule.update({.isEjected = true}, start));
    QVERIFY(!rule.update({.hasClients = true, .isEjected = true}, start + 1s));
    QVERIFY(!rule.update({.hasCallsInFlight = true, .isEjected = true}, start + 2s));
    QVERIFY(rule.update({.isEjected = true}, start + 2s));
}

const Suite<IdleExitTest> idleExitSuite;

} // namespace bk::test

#include "IdleExitTest.moc"
