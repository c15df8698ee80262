#include "base/platform/Autostart.h"
#include "base/platform/Files.h"
#include "base/settings/Settings.h"
#include "tests/support/MockServer.h"
#include "tests/support/Suite.h"
#include "tests/ui/DialogFixture.h"
#include "ui/ImportDialog.h"
#include "ui/InstallDialog.h"

#include <QSignalSpy>
#include <QTest>

namespace bk::test {

class ClientDialogsTest : public QObject {
    Q_OBJECT
private slots:
    void importsTheChosenServersOfEveryClientInOneClick();
    void importRunsALocalServerAsItsSwitchesSay();
    void removingAnImportedEntryGivesItsServerBack();
    void importNamesADamagedConfigAndGoesOn();
    void importChangesNothingWhenDeclined();
    void importOffersToAddAServerWhenThereIsNone();
    void installShowsTheChangeBeforeWritingIt();
    void installOffersDetectedClientsFirst();
    void installLeavesADamagedConfigAlone();
};

namespace {

void writeConfig(const char* client, const QString& text)
{
    QVERIFY(writePrivateFile(clientOf(client).configFile(), text.toUtf8()));
}

QString configOf(const char* client)
{
    return QString::fromUtf8(readFile(clientOf(client).configFile(), maxMessageBytes).value_or(QByteArray()));
}

constexpr const char* oneServer = R"({"mcpServers": {"notes": {"command": "/no/such-server"}}})";

} // namespace

void ClientDialogsTest::importsTheChosenServersOfEveryClientInOneClick()
{
    DialogFixture f;
    const MockServer server;
    writeConfig("claude-desktop", R"({"mcpServers": {
        "notes": {"command": "/no/such-server", "env": {"TOKEN": "env-secret"}},
        "unwanted": {"command": "/no/other-server"}}})");
    writeConfig("cursor", QString(R"({"mcpServers": {
        "docs": {"url": "%1"},
        "project": {"command": "/no/such-server", "args": ["${workspaceFolder}"]}}})")
                              .arg(server.url()));
    const ui::ImportDialog dialog(f.model);
    QVERIFY(shows(dialog, "sign in to this server again"));
    QVERIFY(shows(dialog, "workspaceFolder"));
    QVERIFY(!buttonIn(dialog, "project")->isEnabled());
    QVERIFY(!labelsIn(dialog).contains("env-secret"));

    QVERIFY(press(dialog, "unwanted"));
    QVERIFY(press(dialog, "Import 2 servers"));
    QVERIFY(shows(dialog, "2 servers imported"));
    QVERIFY(shows(dialog, clientOf("claude-desktop").afterEdit));
    QVERIFY(f.home.reaches("docs", State::Connected));
    QCOMPARE(loadEntry("notes")->options.environment, QStringList{"TOKEN=env-secret"});
    QCOMPARE(loadSettings()->entries.size(), 2U);
    QVERIFY(configOf("claude-desktop").contains("/no/other-server"));
    QVERIFY(!configOf("claude-desktop").contains("env-secret"));
    QVERIFY(autostart::isEnabled());
    QVERIFY(press(dialog, "Done"));
    QVERIFY(isAccepted(dialog));
}

void ClientDialogsTest::importRunsALocalServerAsItsSwitchesSay()
{
    DialogFixture f;
    writeConfig("cursor", oneServer);
    const ui::ImportDialog dialog(f.model);
    QVERIFY(shows(dialog, "such-server"));
    QVERIFY(press(dialog, "Start at the first call"));
    QVERIFY(press(dialog, "Stop after 10 idle minutes"));
    QVERIFY(press(dialog, "Import one server"));
    QVERIFY(shows(dialog, "One server imported"));
    QVERIFY(loadEntry("notes")->options == (Options{.lazy = true, .idleStop = 10min}));
}

void ClientDialogsTest::removingAnImportedEntryGivesItsServerBack()
{
    DialogFixture f;
    writeConfig("cursor", oneServer);
    QCOMPARE(f.home.run({"import", "--client", "cursor", "--yes", "--lazy", "--shared"}).code, 0);
    QVERIFY(loadEntry("notes")->options == (Options{.lazy = true, .shared = true}));
    f.model.remove("notes");
    QVERIFY(eventually([] { return !loadEntry("notes"); }));
    QCOMPARE(configOf("cursor"), oneServer);
}

void ClientDialogsTest::importNamesADamagedConfigAndGoesOn()
{
    DialogFixture f;
    writeConfig("claude-desktop", "{\n damaged");
    writeConfig("cursor", oneServer);
    const ui::ImportDialog dialog(f.model);
    QVERIFY(shows(dialog, "line 2"));
    QVERIFY(press(dialog, "Start Bridgekeeper at login"));
    QVERIFY(press(dialog, "Import one server"));
    QVERIFY(shows(dialog, "One server imported"));
    QCOMPARE(configOf("claude-desktop"), "{\n damaged");
    QVERIFY(!autostart::isEnabled());
}

void ClientDialogsTest::importChangesNothingWhenDeclined()
{
    DialogFixture f;
    writeConfig("cursor", oneServer);
    const ui::ImportDialog dialog(f.model);
    QVERIFY(shows(dialog, "such-server"));
    QVERIFY(press(dialog, "Not now"));
    QCOMPARE(configOf("cursor"), oneServer);
    QVERIFY(loadSettings()->entries.empty());
    QVERIFY(!autostart::isEnabled());
}

void ClientDialogsTest::importOffersToAddAServerWhenThereIsNone()
{
    DialogFixture f;
    const ui::ImportDialog dialog(f.model);
    const QSignalSpy requests(&dialog, &ui::ImportDialog::addRequested);
    QVERIFY(shows(dialog, "No MCP client found"));
    writeConfig("cursor", "{}");
    QVERIFY(press(dialog, "Look again"));
    QVERIFY(shows(dialog, "No servers to import"));
    QVERIFY(press(dialog, "Add a server"));
    QVERIFY(isAccepted(dialog));
    QCOMPARE(requests.size(), 1);
}

void ClientDialogsTest::installShowsTheChangeBeforeWritingIt()
{
    DialogFixture f;
    f.save({{"name", "docs"}, {"command", QJsonArray{"server"}}});
    f.save({{"name", "mail"}, {"command", QJsonArray{"server"}}});
    const ui::InstallDialog dialog(f.model, clientOf("claude-desktop"), "mail");
    QVERIFY(shows(dialog, "Install adds these lines"));
    QVERIFY(dialog.findChild<QPlainTextEdit*>()->toPlainText().contains(R"("mail": {)"));
    QVERIFY(!QFile::exists(clientOf("claude-desktop").configFile()));

    QVERIFY(press(dialog, "Install"));
    QVERIFY(shows(dialog, QString("Installed. ") + clientOf("claude-desktop").afterEdit));
    QVERIFY(configOf("claude-desktop").contains(R"("mail")"));
    QVERIFY(!buttonIn(dialog, "Install")->isEnabled());
}

void ClientDialogsTest::installOffersDetectedClientsFirst()
{
    DialogFixture f;
    f.save({{"name", "docs"}, {"command", QJsonArray{"server"}}});
    writeConfig("cursor", "{}");
    const ui::InstallDialog dialog(f.model, "docs");
    QVERIFY(press(dialog, "Install"));
    QVERIFY(shows(dialog, "Installed."));
    QVERIFY(configOf("cursor").contains(R"("docs")"));
    QCOMPARE(dialog.findChild<QComboBox*>("client")->count(), std::ssize(clients::clientTable()));
}

void ClientDialogsTest::installLeavesADamagedConfigAlone()
{
    DialogFixture f;
    f.save({{"name", "docs"}, {"command", QJsonArray{"server"}}});
    writeConfig("claude-desktop", "{\n damaged");
    const ui::InstallDialog dialog(f.model, "docs");
    QVERIFY(shows(dialog, "line 2"));
    QVERIFY(!buttonIn(dialog, "Install")->isEnabled());
}

const Suite<ClientDialogsTest> clientDialogsSuite;

} // namespace bk::test

#include "ClientDialogsTest.moc"
