#include "ui/Alerts.h"

#include "tests/support/Suite.h"
#include "tests/ui/UiFixture.h"

#include <QTest>

namespace bk::test {

class AlertsTest : public QObject {
    Q_OBJECT
private slots:
    void saysNothingOfAnOutageThatNobodyWaitsFor();
    void givesEachOutageWithAWaitingCallThreeSeconds();
    void tellsEachTroubleOnceUntilTheEntryRecovers();
    void tellsOfAStallOnce();
    void doesNotRepeatItselfForANewSupervisor();
    void tellsOfALostEntryOnceForEachClient();
    void joinsTroublesThatArriveTogether();
    void leavesNoMarkupInAServersWords();
};

namespace {

QString titleFor(ui::Alerts& alerts, std::vector<EntryStatus> entries, Duration after = 0s)
{
    return alerts.take({.supervisorPid = 1, .entries = std::move(entries)}, Instant() + after)
        .value_or(ui::Alert())
        .title;
}

} // namespace

void AlertsTest::saysNothingOfAnOutageThatNobodyWaitsFor()
{
    ui::Alerts alerts;
    for (const State state :
         {State::Off, State::Idle, State::Connected, State::Starting, State::Overloaded, State::Reconnecting})
        QCOMPARE(titleFor(alerts, {entryIn(state, "docs", "refused")}), "");
}

void AlertsTest::givesEachOutageWithAWaitingCallThreeSeconds()
{
    ui::Alerts alerts;
    QCOMPARE(titleFor(alerts, {outage("docs", 1s)}), "");
    QCOMPARE(titleFor(alerts, {entryIn(State::Connected, "docs")}, 2s), "");
    QVERIFY(!alerts.nextLook());
    QCOMPARE(titleFor(alerts, {outage("docs", 1s)}, 10s), "");
    QCOMPARE(titleFor(alerts, {outage("docs", 1s)}, 12s), "");
    QVERIFY(alerts.nextLook() == Instant() + 13s);
    QCOMPARE(titleFor(alerts, {outage("docs", 1s)}, 13s), "A call is waiting for docs");
    QVERIFY(!alerts.nextLook());
}

void AlertsTest::tellsEachTroubleOnceUntilTheEntryRecovers()
{
    ui::Alerts alerts;
    QCOMPARE(titleFor(alerts, {outage("docs", 1s)}), "");
    QCOMPARE(titleFor(alerts, {outage("docs", 1s)}, 3s), "A call is waiting for docs");
    QCOMPARE(titleFor(alerts, {entryIn(State::Failed, "docs")}), "docs has failed");
    QCOMPARE(titleFor(alerts, {entryIn(State::NeedsLogin, "docs")}), "docs needs you to sign in");
    QCOMPARE(titleFor(alerts, {entryIn(State::Starting, "docs")}), "");
    QCOMPARE(titleFor(alerts, {outage("docs", 1s)}), "");
    QCOMPARE(titleFor(alerts, {entryIn(State::Failed, "docs")}), "");
    QCOMPARE(titleFor(alerts, {entryIn(State::Connected, "docs")}), "");
    QCOMPARE(titleFor(alerts, {entryIn(State::Failed, "docs")}), "docs has failed");
}

void AlertsTest::tellsOfAStallOnce()
{
    ui::Alerts alerts;
    EntryStatus stalled = entryIn(State::Stalled, "docs");
    QCOMPARE(titleFor(alerts, {stalled}), "docs has stopped answering");
    stalled.health.buffered = 1;
    QCOMPARE(titleFor(alerts, {stalled}, 10s), "");
    QCOMPARE(titleFor(alerts, {stalled}, 20s), "");
}

void AlertsTest::doesNotRepeatItselfForANewSupervisor()
{
    ui::Alerts alerts;
    QCOMPARE(titleFor(alerts, {entryIn(State::Failed, "docs")}), "docs has failed");
    QVERIFY(!alerts.take({}, {}));
    QCOMPARE(titleFor(alerts, {entryIn(State::Failed, "docs")}), "");
}

void AlertsTest::tellsOfALostEntryOnceForEachClient()
{
    ui::Alerts alerts;
    EntryStatus docs = entryIn(State::Connected, "docs");
    docs.lostFrom += "claude-desktop";
    QCOMPARE(titleFor(alerts, {docs}), "Claude Desktop has lost docs");
    QCOMPARE(titleFor(alerts, {docs}), "");
    docs.lostFrom += "cursor";
    QCOMPARE(titleFor(alerts, {docs}), "Cursor has lost docs");
}

void AlertsTest::joinsTroublesThatArriveTogether()
{
    ui::Alerts alerts;
    QCOMPARE(titleFor(alerts, {entryIn(State::NeedsLogin, "docs"), entryIn(State::Failed, "mail")}),
             "2 problems need you");
}

void AlertsTest::leavesNoMarkupInAServersWords()
{
    const Status status{.supervisorPid = 1, .entries = {entryIn(State::Failed, "docs", "<b>R&D</b>")}};
    QCOMPARE(ui::Alerts().take(status, {}).value_or(ui::Alert()).body, "‹b›R＆D‹/b›");
}

const Suite<AlertsTest> alertsSuite;

} // namespace bk::test

#include "AlertsTest.moc"
