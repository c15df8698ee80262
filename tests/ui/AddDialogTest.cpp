#include "ui/AddDialog.h"

#include "base/platform/Program.h"
#include "base/settings/Settings.h"
#include "tests/support/MockServer.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"
#include "tests/ui/DialogFixture.h"

#include <QRegularExpression>
#include <QTest>

namespace bk::test {

class AddDialogTest : public QObject {
    Q_OBJECT
private slots:
    void testsAUrlAndThenSavesIt();
    void namesTheCauseAndSavesAnyway_data();
    void namesTheCauseAndSavesAnyway();
    void doesNotTakeARememberedServerForALiveOne();
    void keepsSecretsOutOfArgumentsAndLeavesNoServerBehind();
    void addsTheChosenServersOfASnippet();
    void addsACommandLineWithoutTheOptionsOfAUrl();
    void suggestsAFreeName_data();
    void suggestsAFreeName();
    void hasAFieldForEveryOption();
    void showsAnErrorInPlace_data();
    void showsAnErrorInPlace();
    void editingKeepsAllThatWasNotChanged();
    void editsHowALocalServerRuns();
    void masksSecretsUntilTheyAreRevealed();
};

namespace {

QString visibleFieldsIn(const QDialog& dialog)
{
    QString text = labelsIn(dialog);
    for (const auto* line : dialog.findChildren<QLineEdit*>())
        text += line->isVisibleTo(&dialog) ? line->text() : QString();
    for (const auto* lines : dialog.findChildren<QPlainTextEdit*>())
        text += lines->isVisibleTo(&dialog) ? lines->toPlainText() : QString();
    return text;
}

QJsonObject entryWithSecrets(const QString& url)
{
    return {{"name", "docs"},
            {"url", url + "?key=query-secret"},
            {"future", 7},
            {"options", QJsonObject{{"header", QJsonArray{"X-Key: header-secret"}},
                                    {"env", QJsonArray{"PEM=first-secret\nsecond line "}},
                                    {"transport", "http"},
                                    {"future-option", true}}}};
}

} // namespace

void AddDialogTest::testsAUrlAndThenSavesIt()
{
    DialogFixture f;
    const MockServer server;
    ui::AddDialog dialog(f.model);
    dialog.show();
    QVERIFY(QTest::qWaitForWindowActive(&dialog));
    QVERIFY(!buttonIn(dialog, "Test")->isEnabled());
    QTest::keyClicks(dialog.focusWidget(), server.url());
    fillIn(dialog, "name", " docs ");
    fillIn(dialog, "header", "A: 1\n\nB: 2\n");
    fillIn(dialog, "max-wait", "10s");
    QTest::keyClick(dialog.focusWidget(), Qt::Key_Return);
    QVERIFY(shows(dialog, "It has one tool: echo"));
    QVERIFY(!loadEntry("docs"));

    QTest::keyClick(dialog.focusWidget(), Qt::Key_Return);
    QVERIFY(isAccepted(dialog));
    const Entry expected{.name = "docs", .url = server.url(), .options = {.maxWait = 10s, .headers = {"A: 1", "B: 2"}}};
    QVERIFY(loadEntry("docs") == expected);
    QVERIFY(f.home.reaches("docs", State::Connected));
}

void AddDialogTest::namesTheCauseAndSavesAnyway_data()
{
    QTest::addColumn<QString>("target");
    QTest::addColumn<QString>("cause");
    QTest::newRow("a closed port") << "CLOSED"
                                   << "refused";
    QTest::newRow("a refused token") << "LOCKED"
                                     << "401";
    QTest::newRow("a missing command") << "/no/such-server"
                                       << "such-server";
    QTest::newRow("a crash") << "/bin/sh -c 'echo no database >&2; exit 3'"
                             << "no database";
    QTest::newRow("a missing manifest") << "/no/such.json"
                                        << "such.json";
    QTest::newRow("a service that is down") << "concat"
                                            << "refused";
}

void AddDialogTest::namesTheCauseAndSavesAnyway()
{
    QFETCH(QString, target);
    QFETCH(QString, cause);
    DialogFixture f;
    MockServer closed;
    closed.stop();
    MockServer locked;
    locked.intercept = [](const Message&, loopback::Exchange& exchange) {
        exchange.respond(401);
        return true;
    };
    ui::AddDialog dialog(f.model);
    fillIn(dialog, "target", target.replace("CLOSED", closed.url()).replace("LOCKED", locked.url()));
    fillIn(dialog, "name", "broken");
    fillIn(dialog, "header", "Authorization: Bearer expired");
    fillIn(dialog, "env", "CONCAT_RPC_URL=" + closed.url());
    QVERIFY(press(dialog, "Test"));
    QVERIFY(shows(dialog, "The test failed"));
    QVERIFY(shows(dialog, cause));
    QVERIFY(!loadEntry("broken"));
    QVERIFY(press(dialog, "Save anyway"));
    QVERIFY(isAccepted(dialog));
    QVERIFY(loadEntry("broken"));
}

void AddDialogTest::doesNotTakeARememberedServerForALiveOne()
{
    DialogFixture f;
    MockServer server;
    f.save({{"name", "docs"}, {"url", server.url()}});
    QCOMPARE(f.home.run({"tools", "docs"}).code, 0);
    server.stop();
    const ui::AddDialog dialog(f.model, "docs");
    QVERIFY(press(dialog, "Test"));
    QVERIFY(shows(dialog, "The test failed"));
}

void AddDialogTest::keepsSecretsOutOfArgumentsAndLeavesNoServerBehind()
{
    DialogFixture f;
    ui::AddDialog dialog(f.model);
    // The server's parent is the relay under test.
    fillIn(dialog, "target", R"(TOKEN=env-secret /bin/sh -c '
        cd; /bin/cat /proc/$PPID/cmdline >argv; /usr/bin/env >env; echo $$ >pid; exec /bin/sleep 60')");
    QVERIFY(press(dialog, "Test"));
    QVERIFY(eventually([&f] { return f.home.read("pid").endsWith('\n'); }));
    QCOMPARE(f.home.read("argv").split('\0').mid(1), (QByteArrayList{"trial", ""}));
    QVERIFY(f.home.read("env").contains("TOKEN=env-secret"));
    QVERIFY(!f.home.read("env").contains(Probe::trialVariable));

    QVERIFY(press(dialog, "Cancel"));
    QVERIFY(eventually([pid = f.home.read("pid").trimmed().toLongLong()] { return !program::isRunning(pid); }));
}

void AddDialogTest::addsTheChosenServersOfASnippet()
{
    DialogFixture f;
    const MockServer server;
    ui::AddDialog dialog(f.model);
    fillIn(dialog, "target",
           QString(R"("mcpServers": {
        // From a README
        "<b>docs</b>": {"url": "%1", "headers": {"X-Key": "header-secret"}},
        "unwanted": {"command": "/no/such-server"},
        "senseless": {}
    })")
               .arg(server.url()));
    QVERIFY(!buttonIn(dialog, "senseless")->isEnabled());
    QVERIFY(!labelsIn(dialog).contains("header-secret"));
    QVERIFY(press(dialog, "unwanted"));
    QVERIFY(press(dialog, "Test"));
    QVERIFY(shows(dialog, "It has one tool: echo"));
    QVERIFY(press(dialog, "Add"));
    QVERIFY(isAccepted(dialog));
    QCOMPARE(loadSettings()->entries.size(), 1U);
    QCOMPARE(loadEntry("<b>docs</b>")->options.headers, QStringList{"X-Key: header-secret"});
}

void AddDialogTest::addsACommandLineWithoutTheOptionsOfAUrl()
{
    DialogFixture f;
    ui::AddDialog dialog(f.model);
    fillIn(dialog, "name", "files");
    fillIn(dialog, "header", "A: 1");
    fillIn(dialog, "target", "/no/such-server \\\n  \"~/My Notes\" https://example.com");
    QVERIFY(press(dialog, "Test"));
    QVERIFY(press(dialog, "Save anyway"));
    QVERIFY(isAccepted(dialog));
    const Entry expected{.name = "files",
                         .command = {"/no/such-server", QDir::homePath() + "/My Notes", "https://example.com"}};
    QVERIFY(loadEntry("files") == expected);
}

void AddDialogTest::suggestsAFreeName_data()
{
    QTest::addColumn<QString>("target");
    QTest::addColumn<QString>("name");
    QTest::newRow("a host") << "https://mcp.example.com/sse"
                            << "example";
    QTest::newRow("this machine") << "http://localhost:3000/mcp"
                                  << "local-3000";
    QTest::newRow("a package") << "npx -y @scope/server-memory@1.2"
                               << "memory";
    QTest::newRow("a script") << "python3 /srv/weather_mcp.py"
                              << "weather";
    QTest::newRow("a taken name") << "uvx mcp-server-git"
                                  << "git-2";
    QTest::newRow("a shipped manifest") << "aria2"
                                        << "aria2";
    QTest::newRow("a snippet") << R"({"mcpServers": {"notes": {"command": "x"}}})"
                               << "notes";
}

void AddDialogTest::suggestsAFreeName()
{
    QFETCH(QString, target);
    QFETCH(QString, name);
    QCOMPARE(ui::readTarget(target, {"git"}).value().at(0).name, name);
}

void AddDialogTest::hasAFieldForEveryOption()
{
    const ui::OptionForm form;
    for (const Option& option : optionTable())
        QVERIFY2(form.findChild<QWidget*>(option.name) != nullptr, option.name);
}

void AddDialogTest::showsAnErrorInPlace_data()
{
    QTest::addColumn<QString>("name");
    QTest::addColumn<QString>("target");
    QTest::addColumn<QString>("maxWait");
    QTest::addColumn<QString>("error");
    const auto row = [](const char* what, const char* name, const char* target, const char* wait, const char* error) {
        QTest::newRow(what) << name << target << wait << error;
    };
    row("a taken name", "taken", "/no/such-server", "", "exists already");
    row("no name", "", "/no/such-server", "", "cannot be a name");
    row("no scheme", "docs", "localhost:3000/mcp", "", "http");
    row("plain HTTP to another machine", "docs", "http://example.invalid/mcp", "", "allow-http");
    row("an open quote", "docs", "server 'notes", "", "never closed");
    row("a bad duration", "docs", "/no/such-server", "soon", "--max-wait 'soon'");
}

void AddDialogTest::showsAnErrorInPlace()
{
    QFETCH(QString, name);
    QFETCH(QString, target);
    QFETCH(QString, maxWait);
    QFETCH(QString, error);
    DialogFixture f;
    f.save({{"name", "taken"}, {"command", QJsonArray{"server"}}});
    ui::AddDialog dialog(f.model);
    fillIn(dialog, "target", target);
    fillIn(dialog, "name", name);
    fillIn(dialog, "max-wait", maxWait);
    QVERIFY(press(dialog, "Test"));
    const QString notice = dialog.findChild<ui::Notice*>()->text();
    VERIFY_CONTAINS(notice, error);
    QCOMPARE(loadSettings()->entries.size(), 1U);
}

void AddDialogTest::editingKeepsAllThatWasNotChanged()
{
    DialogFixture f;
    const MockServer server;
    f.save(entryWithSecrets(server.url()));
    const ui::AddDialog dialog(f.model, "docs");
    QVERIFY(eventually([&dialog] { return buttonIn(dialog, "Test")->isEnabled(); }));
    QCOMPARE(f.home.run({"set", "docs", "--ignore-tool", "drop_*"}).code, 0);
    Entry expected = loadEntry("docs").value();

    fillIn(dialog, "max-wait", "10s");
    dialog.findChild<QPlainTextEdit*>("env")->appendPlainText("MODE=fast");
    QVERIFY(press(dialog, "Test"));
    QVERIFY(shows(dialog, "Connected"));
    QVERIFY(press(dialog, "Save"));
    QVERIFY(isAccepted(dialog));
    expected.options.maxWait = 10s;
    expected.options.environment += "MODE=fast";
    QCOMPARE(loadEntry("docs")->toJson(), expected.toJson());
    QVERIFY(!expected.unknownFields.isEmpty() && !expected.unknownOptions.isEmpty());
}

void AddDialogTest::editsHowALocalServerRuns()
{
    DialogFixture f;
    f.save({{"name", "notes"},
            {"enabled", false},
            {"command", QJsonArray{"/no/such-server"}},
            {"options", QJsonObject{{"lazy", true}}}});
    const ui::AddDialog dialog(f.model, "notes");
    QVERIFY(press(dialog, findOption("lazy")->help));
    QVERIFY(press(dialog, findOption("shared")->help));
    fillIn(dialog, "idle-stop", "5m");
    QVERIFY(press(dialog, "Test"));
    QVERIFY(press(dialog, "Save anyway"));
    QVERIFY(isAccepted(dialog));
    QVERIFY(loadEntry("notes")->options == (Options{.idleStop = 5min, .shared = true}));
}

void AddDialogTest::masksSecretsUntilTheyAreRevealed()
{
    const QRegularExpression secret("-secret(?!-file)");
    DialogFixture f;
    const MockServer server;
    f.save(entryWithSecrets(server.url()));
    const ui::AddDialog dialog(f.model, "docs");
    QVERIFY(eventually([&dialog] { return visibleFieldsIn(dialog).contains("X-Key"); }));
    QVERIFY(!visibleFieldsIn(dialog).contains(secret));
    QVERIFY(press(dialog, "Show secrets"));
    QCOMPARE(visibleFieldsIn(dialog).count(secret), 3);
    QVERIFY(press(dialog, "Show secrets"));
    QVERIFY(!visibleFieldsIn(dialog).contains(secret));

    fillIn(dialog, "header", "X-Other: ••••••••");
    QVERIFY(press(dialog, "Test"));
    QVERIFY(shows(dialog, "a masked line was changed"));
}

const Suite<AddDialogTest> addDialogSuite;

} // namespace bk::test

#include "AddDialogTest.moc"
