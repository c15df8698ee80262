#include "base/platform/Files.h"
#include "base/platform/Paths.h"
#include "tests/support/Suite.h"
#include "tests/ui/UiFixture.h"
#include "ui/AddDialog.h"
#include "ui/Background.h"
#include "ui/Desktop.h"
#include "ui/ImportDialog.h"
#include "ui/MemoryLabel.h"

#include <QAbstractItemModelTester>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTest>

namespace bk::test {

class WindowTest : public QObject {
    Q_OBJECT
private slots:
    void opensByItselfWithoutATrayAndOffersAFirstServer();
    void switchesAndRetriesByKeyboard();
    void switchesByAClickOnTheSwitchAlone();
    void showsTheSelectedErrorAsPlainText();
    void keepsTheSelectionWhenEntriesComeAndGo();
    void showsWhySettingsCannotBeRead();
    void countsDownOnlyWhileShown();
    void followsActivityOnlyWhileShown();
    void measuresMemoryOnlyWhileShown();
    void restartsAStalledServerAtOnce();
    void offersTheButtonThatMatchesTheRemedy();
    void followsAndSearchesTheLogAcrossARotation();
    void welcomesOnlyAtTheFirstLaunch();
};

void WindowTest::opensByItselfWithoutATrayAndOffersAFirstServer()
{
    UiFixture f;
    ui::Desktop desktop(f.observer);
    QVERIFY(desktop.window().isVisible());
    QVERIFY(labelsIn(desktop.window()).contains("No servers yet"));
    buttonIn(desktop.window(), "Add your first server")->click();
    actionIn(desktop.menu(), "Add server")->trigger();
    QCOMPARE(desktop.window().findChildren<ui::AddDialog*>().size(), 1);
}

void WindowTest::switchesAndRetriesByKeyboard()
{
    UiFixture f;
    QVERIFY(saveEntry("docs") && saveEntry("mail"));
    ui::Window window(f.model);
    window.show();
    QVERIFY(QTest::qWaitForWindowActive(&window));
    f.report({entryIn(State::Idle, "docs"), outage("mail", 12s)});
    QVERIFY(buttonIn(window, "Retry now") == nullptr);
    QTest::keyClick(window.focusWidget(), Qt::Key_Down);
    QTest::keyClick(window.focusWidget(), Qt::Key_Space);
    QVERIFY(isSavedAsEnabled("docs") && !isSavedAsEnabled("mail"));
    QTRY_COMPARE(f.orders, QStringList{"reload"});
    QTest::keyClick(window.focusWidget(), Qt::Key_R, Qt::AltModifier);
    QTRY_COMPARE(f.orders, QStringList({"reload", "retry mail"}));
}

void WindowTest::switchesByAClickOnTheSwitchAlone()
{
    UiFixture f;
    QVERIFY(saveEntry("docs"));
    f.report({entryIn(State::Idle, "docs")});
    ui::Window window(f.model);
    window.show();
    const auto* list = viewNamed<QListView>(window, "Servers");
    const QRect row = list->visualRect(f.model.index(0));
    QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, row.topLeft() + QPoint(10, row.height() / 2));
    QVERIFY(isSavedAsEnabled("docs"));
    QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, ui::SwitchList::switchIn(row).center());
    QVERIFY(!isSavedAsEnabled("docs"));
}

void WindowTest::showsTheSelectedErrorAsPlainText()
{
    UiFixture f;
    const ui::Window window(f.model);
    f.report({entryIn(State::Failed, "<i>docs</i>", "<h1>Bad Gateway</h1>")});
    QVERIFY(labelsIn(window).contains("<h1>Bad Gateway</h1>"));
    for (const auto* label : window.findChildren<QLabel*>())
        QVERIFY(!label->text().contains('<') || label->textFormat() == Qt::PlainText);
}

void WindowTest::keepsTheSelectionWhenEntriesComeAndGo()
{
    UiFixture f;
    const QAbstractItemModelTester tester(&f.model);
    const ui::Window window(f.model);
    const auto show = [&f](const QString& letters) {
        std::vector<EntryStatus> entries;
        for (const QChar letter : letters)
            entries.push_back(entryIn(State::Idle, letter));
        f.report(entries);
    };
    auto* list = viewNamed<QListView>(window, "Servers");
    show("abc");
    list->setCurrentIndex(f.model.index(2));
    show("xybcz");
    QCOMPARE(list->currentIndex().data().toString(), "c");
    show("zcx");
    QCOMPARE(f.model.rowCount(), 3);
    QCOMPARE(f.model.at(0).name, "z");
    show("");
    QVERIFY(buttonIn(window, "Add your first server") != nullptr);
}

void WindowTest::showsWhySettingsCannotBeRead()
{
    UiFixture f;
    const ui::Window window(f.model);
    f.reportStatus({.settingsError = "line 3: missing comma"});
    QVERIFY(labelsIn(window).contains("line 3: missing comma"));
    QVERIFY(buttonIn(window, "Add your first server") == nullptr);
    f.report({});
    QVERIFY(!labelsIn(window).contains("line 3"));
}

void WindowTest::countsDownOnlyWhileShown()
{
    UiFixture f;
    ui::Window window(f.model);
    f.report({outage("docs", 1h)});
    QVERIFY(!window.countdown().isRunning());
    window.show();
    QVERIFY(window.countdown().isRunning());
    window.close();
    QVERIFY(!window.countdown().isRunning());
}

void WindowTest::followsActivityOnlyWhileShown()
{
    UiFixture f;
    ui::Window window(f.model);
    f.report({entryIn(State::Idle, "docs"), entryIn(State::Idle, "mail")});
    QCOMPARE(f.observer.activity().entry, "");
    window.show();
    QCOMPARE(f.observer.activity().entry, "docs");
    window.select("mail");
    QCOMPARE(f.observer.activity().entry, "mail");
    window.close();
    QCOMPARE(f.observer.activity().entry, "");
}

void WindowTest::measuresMemoryOnlyWhileShown()
{
    UiFixture f;
    EntryStatus docs = entryIn(State::Connected, "docs");
    docs.processes.pids += QCoreApplication::applicationPid();
    f.report({docs});
    ui::Window window(f.model);
    QVERIFY(saveEntry("docs") && isSavedAsEnabled("docs"));
    QCoreApplication::processEvents();
    QCOMPARE(window.findChild<ui::MemoryLabel*>()->text(), "");
    window.show();
    QTRY_VERIFY(labelsIn(window).contains(" MB"));
}

void WindowTest::restartsAStalledServerAtOnce()
{
    UiFixture f;
    ui::Window window(f.model);
    window.show();
    EntryStatus stalled = entryIn(State::Stalled, "docs", "it does not answer a ping");
    stalled.health.errorCode = ErrorCode::Stalled;
    f.report({stalled});
    QAbstractButton* button = buttonIn(window, "Restart now");
    QVERIFY(button != nullptr);
    button->click();
    QTRY_COMPARE(f.orders, QStringList{"restart --now docs"});
}

void WindowTest::offersTheButtonThatMatchesTheRemedy()
{
    UiFixture f;
    ui::Window window(f.model);
    window.show();
    const auto report = [&f](State state, ErrorCode code, const QString& error) {
        EntryStatus entry = entryIn(state, "my docs", error);
        entry.health.errorCode = code;
        f.report({entry});
    };
    report(State::Failed, ErrorCode::MissingVariable, "the variable TOKEN is not set");
    QVERIFY(labelsIn(window).contains("TOKEN is not set") && labelsIn(window).contains("--env NAME=VALUE"));
    QVERIFY(buttonIn(window, "Edit server") != nullptr && buttonIn(window, "Show log") == nullptr);
    report(State::Failed, ErrorCode::ProcessEnded, "its process exited with code 1");
    QVERIFY(buttonIn(window, "Edit server") == nullptr);
    buttonIn(window, "Show log")->click();
    QVERIFY(viewNamed<QPlainTextEdit>(window, "Log")->isVisible());
    report(State::Connected, ErrorCode::ProcessEnded, "its process exited with code 1");
    QVERIFY(labelsIn(window).contains("exited with code 1") && buttonIn(window, "Show log") == nullptr);
}

void WindowTest::followsAndSearchesTheLogAcrossARotation()
{
    UiFixture f;
    const QString file = paths::logFile("docs");
    QVERIFY(writePrivateFile(file, "<b>one</b>\ntwo\n"));
    ui::Window window(f.model);
    window.show();
    f.report({entryIn(State::Idle, "docs")});
    openTab(window, "Log");
    const auto* log = viewNamed<QPlainTextEdit>(window, "Log");
    QTRY_COMPARE(log->toPlainText(), "<b>one</b>\ntwo");
    QVERIFY(writePrivateFile(file + ".1", "<b>one</b>\ntwo\nthree\n") && writePrivateFile(file, "four\n"));
    QTRY_COMPARE(log->toPlainText(), "<b>one</b>\ntwo\nthree\nfour");
    QTest::keyClicks(viewNamed<QLineEdit>(window, "Search the log"), "T");
    QCOMPARE(log->toPlainText(), "two\nthree");
}

void WindowTest::welcomesOnlyAtTheFirstLaunch()
{
    UiFixture f;
    for (const int welcomes : {1, 0}) {
        ui::Desktop desktop(f.observer);
        desktop.welcomeOnce();
        ui::backgroundQueue().waitForDone();
        QCoreApplication::processEvents();
        QCOMPARE(desktop.window().findChildren<ui::ImportDialog*>().size(), welcomes);
    }
}

const Suite<WindowTest> windowSuite;

} // namespace bk::test

#include "WindowTest.moc"
