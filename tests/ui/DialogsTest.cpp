#include "platform/Files.h"
#include "settings/Settings.h"
#include "tests/support/Suite.h"
#include "tests/ui/UiFixture.h"
#include "ui/AddDialog.h"
#include "ui/InstallDialog.h"

#include <QTest>

namespace bk::test {

class DialogsTest : public QObject {
    Q_OBJECT
private slots:
    void addsAUrlWithOptions();
    void addsACommandLineWithoutTheOptionsOfAUrl();
    void hasAFieldForEveryOption();
    void showsAnErrorInPlace_data();
    void showsAnErrorInPlace();
    void showsTheChangeBeforeInstalling();
    void leavesADamagedClientConfigAlone();
};

namespace {

void fillIn(const QDialog& dialog, const char* field, const QString& text)
{
    if (auto* lines = dialog.findChild<QPlainTextEdit*>(field))
        lines->setPlainText(text);
    else
        dialog.findChild<QLineEdit*>(field)->setText(text);
}

const clients::Client& claudeDesktop()
{
    return *clients::findClient("claude-desktop").value();
}

} // namespace

void DialogsTest::addsAUrlWithOptions()
{
    UiFixture f;
    ui::AddDialog dialog(f.model);
    dialog.show();
    QVERIFY(QTest::qWaitForWindowActive(&dialog));
    QVERIFY(!buttonIn(dialog, "Add")->isEnabled());
    fillIn(dialog, "name", " docs ");
    fillIn(dialog, "target", " http://localhost:3000/mcp ");
    fillIn(dialog, "header", "A: 1\n\nB: 2\n");
    fillIn(dialog, "max-wait", "10s");
    QTest::keyClick(dialog.focusWidget(), Qt::Key_Return);
    const Entry expected{
        .name = "docs", .url = "http://localhost:3000/mcp", .options = {.maxWait = 10s, .headers = {"A: 1", "B: 2"}}};
    QVERIFY(loadEntry("docs") == expected);
    QCOMPARE(dialog.result(), QDialog::Accepted);
    QTRY_COMPARE(f.orders, QStringList{"reload"});
}

void DialogsTest::addsACommandLineWithoutTheOptionsOfAUrl()
{
    UiFixture f;
    ui::AddDialog dialog(f.model);
    fillIn(dialog, "name", "files");
    fillIn(dialog, "header", "A: 1");
    fillIn(dialog, "target", R"(npx server "~/My Notes" https://example.com)");
    buttonIn(dialog, "Add")->click();
    const Entry expected{.name = "files",
                         .command = {"npx", "server", QDir::homePath() + "/My Notes", "https://example.com"}};
    QVERIFY(loadEntry("files") == expected);
}

void DialogsTest::hasAFieldForEveryOption()
{
    const ui::OptionForm form;
    for (const Option& option : optionTable())
        QVERIFY2(form.findChild<QWidget*>(option.name) != nullptr, option.name);
}

void DialogsTest::showsAnErrorInPlace_data()
{
    QTest::addColumn<QString>("name");
    QTest::addColumn<QString>("target");
    QTest::addColumn<QString>("maxWait");
    QTest::addColumn<QString>("error");
    const auto row = [](const char* what, const char* name, const char* target, const char* wait, const char* error) {
        QTest::newRow(what) << name << target << wait << error;
    };
    row("a taken name", "taken", "server", "", "exists already");
    row("no scheme", "docs", "localhost:3000/mcp", "", "http");
    row("plain HTTP to another machine", "docs", "http://example.com/mcp", "", "allow-http");
    row("a bad duration", "docs", "server", "soon", "--max-wait 'soon'");
}

void DialogsTest::showsAnErrorInPlace()
{
    QFETCH(QString, name);
    QFETCH(QString, target);
    QFETCH(QString, maxWait);
    QFETCH(QString, error);
    UiFixture f;
    QVERIFY(saveEntry("taken"));
    ui::AddDialog dialog(f.model);
    dialog.show();
    fillIn(dialog, "name", name);
    fillIn(dialog, "target", target);
    fillIn(dialog, "max-wait", maxWait);
    buttonIn(dialog, "Add")->click();
    const auto* notice = dialog.findChild<ui::Notice*>();
    QVERIFY2(notice->isVisible() && notice->text().contains(error), qPrintable(notice->text()));
    QCOMPARE(loadSettings()->entries.size(), 1U);
}

void DialogsTest::showsTheChangeBeforeInstalling()
{
    UiFixture f;
    f.report({entryIn(State::Idle, "docs"), entryIn(State::Idle, "mail")});
    const ui::InstallDialog dialog(f.model, claudeDesktop(), "mail");
    QVERIFY(dialog.findChild<QPlainTextEdit*>()->toPlainText().contains(R"("mail": {)"));
    QVERIFY(!QFile::exists(claudeDesktop().configFile()));

    buttonIn(dialog, "Install")->click();
    QVERIFY(readFile(claudeDesktop().configFile(), 10'000).value().contains(R"("mail")"));
    QVERIFY(labelsIn(dialog).contains(claudeDesktop().afterEdit));
    QVERIFY(!buttonIn(dialog, "Install")->isEnabled());
}

void DialogsTest::leavesADamagedClientConfigAlone()
{
    UiFixture f;
    f.report({entryIn(State::Idle, "docs")});
    QVERIFY(writePrivateFile(claudeDesktop().configFile(), "{\n damaged"));
    const ui::InstallDialog dialog(f.model, claudeDesktop(), "docs");
    QVERIFY(!buttonIn(dialog, "Install")->isEnabled());
    QVERIFY(labelsIn(dialog).contains("line 2"));
}

const Suite<DialogsTest> dialogsSuite;

} // namespace bk::test

#include "DialogsTest.moc"
