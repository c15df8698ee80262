#include "base/platform/Autostart.h"
#include "base/platform/Files.h"
#include "base/platform/Paths.h"
#include "base/settings/Settings.h"
#include "tests/support/Suite.h"
#include "tests/ui/UiFixture.h"
#include "ui/Background.h"
#include "ui/Desktop.h"
#include "ui/StateIcon.h"

#include <QScreen>
#include <QSemaphore>
#include <QTest>

namespace bk::test {

class MenuTest : public QObject {
    Q_OBJECT
private slots:
    void showsAnOutageWithItsCountdownAndBuffer();
    void countsDownInPlaceWhileOpen();
    void runsNoTimerUnlessACountdownIsVisible();
    void staysOnTheScreenWhenItGrows();
    void switchesAnEntryByAClick();
    void switchesEveryRowAfterTheListChanges();
    void keepsTheSwitchAndSaysWhyWhenSettingsAreDamaged();
    void offersRetryOnlyForEntriesThatWait();
    void offersSignInOnlyForEntriesThatNeedIt();
    void foldsAHundredEntriesAndKeepsTroubleInSight();
    void returnsFromAClickBeforeItIsSaved();
    void switchesStartAtLogin();
    void keepsAnAmpersandInAName();
    void showsTheWorstStateInIconAndTooltip();
    void tellsStatesApartWithoutColour();
};

void MenuTest::showsAnOutageWithItsCountdownAndBuffer()
{
    UiFixture f;
    const ui::TrayMenu menu(f.model);
    f.report({outage("docs", 12s), entryIn(State::Off, "mail")});
    QVERIFY(actionIn(menu, "docs")
                ->text()
                .contains(QRegularExpression(R"(^docs — reconnecting, retry in \d+ s \(attempt 3\), 4 buffered$)")));
    QVERIFY(actionIn(menu, "docs")->isChecked());
    QVERIFY(!actionIn(menu, "mail — off")->isChecked());
    f.report({entryIn(State::Off, "mail")});
    QVERIFY(actionIn(menu, "docs") == nullptr);
}

void MenuTest::countsDownInPlaceWhileOpen()
{
    UiFixture f;
    ui::TrayMenu menu(f.model);
    menu.popup({});
    f.report({outage("docs", 1200ms)});
    const QPointer row(actionIn(menu, "docs"));
    QTRY_VERIFY(row && row->text().contains("retrying"));
    QVERIFY(!menu.countdown().isRunning());
}

void MenuTest::runsNoTimerUnlessACountdownIsVisible()
{
    UiFixture f;
    ui::TrayMenu menu(f.model);
    f.report({outage("docs", 1h)});
    QVERIFY(!menu.countdown().isRunning());
    menu.popup({});
    QVERIFY(menu.countdown().isRunning());
    menu.close();
    QVERIFY(!menu.countdown().isRunning());
    menu.popup({});
    f.report({entryIn(State::Connected, "docs")});
    QVERIFY(!menu.countdown().isRunning());
}

void MenuTest::staysOnTheScreenWhenItGrows()
{
    UiFixture f;
    ui::TrayMenu menu(f.model);
    f.report({entryIn(State::Connected, "docs")});
    menu.popup(menu.screen()->geometry().bottomRight());
    f.report({outage("docs", 12s)});
    QTRY_VERIFY(menu.screen()->geometry().contains(menu.geometry()));
}

void MenuTest::switchesAnEntryByAClick()
{
    UiFixture f;
    QVERIFY(saveEntry("docs") && saveEntry("mail"));
    ui::TrayMenu menu(f.model);
    f.report({entryIn(State::Idle, "docs"), entryIn(State::Idle, "mail")});
    menu.popup({});
    QTest::mouseClick(&menu, Qt::LeftButton, {}, menu.actionGeometry(actionIn(menu, "mail")).center());
    QTRY_COMPARE(f.orders, QStringList{"reload"});
    QVERIFY(isSavedAsEnabled("docs") && !isSavedAsEnabled("mail"));

    f.report({entryIn(State::Idle, "docs"), entryIn(State::Off, "mail")});
    actionIn(menu, "mail")->trigger();
    QVERIFY(isSavedAsEnabled("mail"));
}

void MenuTest::switchesEveryRowAfterTheListChanges()
{
    UiFixture f;
    QVERIFY(saveEntry("docs") && saveEntry("mail") && saveEntry("wiki"));
    const ui::TrayMenu menu(f.model);
    // The rows are added to, reordered, folded into submenus, unfolded and removed.
    const std::vector<std::pair<QStringList, int>> steps{{{"docs"}, 0},
                                                         {{"docs", "mail", "wiki"}, 0},
                                                         {{"wiki", "docs", "mail"}, 0},
                                                         {{"wiki", "docs", "mail"}, 30},
                                                         {{"mail", "wiki", "docs"}, 0},
                                                         {{"wiki", "docs"}, 0}};
    for (const auto& [names, otherCount] : steps) {
        for (const bool isOn : {true, false}) {
            std::vector<EntryStatus> entries;
            for (const QString& name : names)
                entries.push_back(entryIn(isOn ? State::Idle : State::Off, name));
            for (int other = 0; other < otherCount; ++other)
                entries.push_back(entryIn(State::Idle, QString("other%1").arg(other)));
            f.report(entries);
            QList<QAction*> rows = menu.actions();
            for (const QMenu* submenu : menu.findChildren<QMenu*>())
                rows += submenu->actions();
            for (const QString& name : names) {
                const auto row = std::ranges::find_if(
                    rows, [&name](const QAction* action) { return action->text().startsWith(name + " — "); });
                QVERIFY(row != rows.end());
                QCOMPARE(isSavedAsEnabled(name), isOn);
                (*row)->trigger();
                QCOMPARE(isSavedAsEnabled(name), !isOn);
            }
        }
    }
}

void MenuTest::keepsTheSwitchAndSaysWhyWhenSettingsAreDamaged()
{
    UiFixture f;
    ui::Desktop desktop(f.observer);
    desktop.window().close();
    f.report({entryIn(State::Idle, "docs")});
    QVERIFY(writePrivateFile(paths::settingsFile(), "{ damaged"));
    actionIn(desktop.menu(), "docs")->trigger();
    QVERIFY(actionIn(desktop.menu(), "docs")->isChecked());
    f.report({outage("docs", 12s)});
    QTRY_VERIFY(desktop.window().isVisible());
    QVERIFY(labelsIn(desktop.window()).contains("mend it or move it away"));
    QCOMPARE(readFile(paths::settingsFile(), 100).value(), "{ damaged");
}

void MenuTest::offersRetryOnlyForEntriesThatWait()
{
    UiFixture f;
    const ui::TrayMenu menu(f.model);
    f.report({entryIn(State::Connected, "mail")});
    QVERIFY(actionIn(menu, "Retry now") == nullptr);
    f.report({outage("docs", 12s), entryIn(State::Connected, "mail"), entryIn(State::Failed, "wiki")});
    actionIn(menu, "Retry now")->trigger();
    QTRY_COMPARE(f.orders, QStringList({"retry docs", "retry wiki"}));
}

void MenuTest::offersSignInOnlyForEntriesThatNeedIt()
{
    UiFixture f;
    const ui::TrayMenu menu(f.model);
    QStringList asked;
    connect(&menu, &ui::TrayMenu::signInRequested, [&asked](const QString& name) { asked += name; });
    f.report({entryIn(State::Connected, "mail"), entryIn(State::NeedsLogin, "docs")});
    QVERIFY(actionIn(menu, "Sign in to mail") == nullptr);
    actionIn(menu, "Sign in to docs")->trigger();
    QCOMPARE(asked, QStringList{"docs"});
    f.report({entryIn(State::Connected, "docs")});
    QVERIFY(actionIn(menu, "Sign in") == nullptr);
}

void MenuTest::foldsAHundredEntriesAndKeepsTroubleInSight()
{
    UiFixture f;
    QVERIFY(saveEntry("s150"));
    const ui::TrayMenu menu(f.model);
    std::vector<EntryStatus> entries;
    for (int number = 199; number >= 100; --number)
        entries.push_back(entryIn(number == 177 ? State::Failed : State::Idle, QString("s%1").arg(number)));
    f.report(entries);
    QVERIFY(menu.sizeHint().height() < 600);
    QVERIFY(actionIn(menu, "s177 — failed") != nullptr && actionIn(menu, "s150") == nullptr);
    actionIn(*actionIn(menu, "s140 to s159")->menu(), "s150")->trigger();
    QVERIFY(!isSavedAsEnabled("s150"));
    f.report({entryIn(State::Idle, "s150")});
    QVERIFY(actionIn(menu, "s150 — idle") != nullptr && actionIn(menu, "s140") == nullptr);
}

void MenuTest::returnsFromAClickBeforeItIsSaved()
{
    UiFixture f;
    QVERIFY(saveEntry("docs"));
    const ui::TrayMenu menu(f.model);
    f.report({entryIn(State::Idle, "docs")});
    QSemaphore slowDisk;
    ui::backgroundQueue().start([&slowDisk] { slowDisk.acquire(); });
    actionIn(menu, "docs")->trigger();
    const bool wasStillEnabled = loadEntry("docs").value().enabled;
    slowDisk.release();
    QVERIFY(!isSavedAsEnabled("docs") && wasStillEnabled);
}

void MenuTest::switchesStartAtLogin()
{
    UiFixture f;
    const ui::TrayMenu menu(f.model);
    QAction* action = actionIn(menu, "Start at login");
    action->trigger();
    QTRY_VERIFY(autostart::isEnabled() && action->isChecked() && f.orders.size() == 1);
    action->trigger();
    QTRY_VERIFY(!autostart::isEnabled() && !action->isChecked());
}

void MenuTest::keepsAnAmpersandInAName()
{
    UiFixture f;
    const ui::TrayMenu menu(f.model);
    f.report({entryIn(State::Idle, "R&D %2")});
    QCOMPARE(actionIn(menu, "RD")->iconText(), "R&D %2 — idle");
}

void MenuTest::showsTheWorstStateInIconAndTooltip()
{
    UiFixture f;
    const ui::Desktop desktop(f.observer);
    f.report({entryIn(State::Connected, "<b>a</b>"), outage("docs", 12s), entryIn(State::Connected, "mail")});
    QCOMPARE(desktop.icon().toolTip(), "Bridgekeeper: 1 reconnecting, 2 connected");
    QCOMPARE(desktop.icon().icon().pixmap(22).toImage(), ui::trayIcon(State::Reconnecting).pixmap(22).toImage());
}

void MenuTest::tellsStatesApartWithoutColour()
{
    QList<QImage> seen;
    for (int state = 0; state <= static_cast<int>(State::Failed); ++state) {
        const QImage image = ui::trayIcon(static_cast<State>(state)).pixmap(22).toImage();
        const QImage shape = image.convertToFormat(QImage::Format_Mono, Qt::ThresholdDither | Qt::MonoOnly);
        QVERIFY2(!seen.contains(shape), qPrintable(nameOf(static_cast<State>(state))));
        seen += shape;
    }
}

const Suite<MenuTest> menuSuite;

} // namespace bk::test

#include "MenuTest.moc"
