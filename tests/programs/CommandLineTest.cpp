// The commands as a user types them: help, bad input, exit codes, and installing an entry in a client.
#include "tests/support/MockServer.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"
#include "tests/support/World.h"

#include <QDir>
#include <QTest>

namespace bk::test {

class CommandLineTest : public QObject {
    Q_OBJECT
private slots:
    void everyCommandIsListedAndHasHelp();
    void wrongUsageExitsWithTwoAndNamesTheCause_data();
    void wrongUsageExitsWithTwoAndNamesTheCause();
    void anUnsetVariableInAHeaderIsNamed();
    void anUnknownEntryIsNamed();
    void aDamagedSettingsFileIsNotOverwritten();
    void aDamagedClientConfigIsNotOverwritten();
    void theInstalledEntryLaunchesAndUninstallRestoresTheFile();
};

void CommandLineTest::everyCommandIsListedAndHasHelp()
{
    World world;
    QVERIFY(world.run({"--version"}).out.startsWith("bridgekeeper "));
    const QString overview = world.run({"--help"}).out;
    const QStringList commands = world.run({"complete", "--", ""}).out.split('\n', Qt::SkipEmptyParts);
    QVERIFY(commands.contains("bridge") && commands.contains("doctor"));
    for (const QString& command : commands) {
        VERIFY_CONTAINS(overview, QString("\n  %1 ").arg(command));
        const Outcome help = world.run({command, "--help"});
        QVERIFY2(help.code == 0 && help.out.contains("Usage"), qPrintable(command));
    }
}

void CommandLineTest::wrongUsageExitsWithTwoAndNamesTheCause_data()
{
    QTest::addColumn<QString>("line");
    QTest::addColumn<QString>("cause");
    QTest::newRow("command") << "brigde"
                             << "brigde";
    QTest::newRow("flag") << "bridge URL --fast"
                          << "--fast";
    QTest::newRow("no URL") << "bridge"
                            << "URL";
    QTest::newRow("scheme") << "bridge gopher://127.0.0.1/mcp"
                            << "http";
    QTest::newRow("duration") << "bridge URL --max-wait soon"
                              << "--max-wait 'soon'";
    QTest::newRow("duration to save") << "add docs URL --max-wait 5"
                                      << "--max-wait '5'";
    QTest::newRow("header") << "bridge URL --header colonless"
                            << "--header";
    QTest::newRow("port") << "demo --port 70000"
                          << "--port '70000'";
}

void CommandLineTest::wrongUsageExitsWithTwoAndNamesTheCause()
{
    QFETCH(QString, line);
    QFETCH(QString, cause);
    const MockServer server;
    World world;

    const Outcome outcome = world.run(line.replace("URL", server.url()).split(' '));
    QCOMPARE(outcome.code, 2);
    QCOMPARE(outcome.out, "");
    VERIFY_CONTAINS(outcome.err, cause);
}

void CommandLineTest::anUnsetVariableInAHeaderIsNamed()
{
    const MockServer server;
    World world;

    const Outcome outcome = world.run({"bridge", server.url(), "--header", "X-Key: ${DOCS_KEY}"});
    QVERIFY(outcome.code > 0);
    VERIFY_CONTAINS(outcome.err, "DOCS_KEY");
}

void CommandLineTest::anUnknownEntryIsNamed()
{
    World world;
    for (const char* command : {"connect", "enable", "disable", "restart", "retry", "remove", "logs"}) {
        const Outcome outcome = world.run({command, "nowhere"});
        QVERIFY2(outcome.code > 0 && outcome.err.contains("nowhere"), qPrintable(command + (": " + outcome.err)));
    }
}

void CommandLineTest::aDamagedSettingsFileIsNotOverwritten()
{
    const QByteArray damaged = R"({"version": 1, "entries": [)";
    const MockServer server;
    World world;
    world.write(settingsPath, damaged);

    const Outcome outcome = world.run({"add", "docs", server.url()});
    QCOMPARE(outcome.code, 1);
    VERIFY_CONTAINS(outcome.err, settingsPath);
    QCOMPARE(world.read(settingsPath), damaged);
}

void CommandLineTest::aDamagedClientConfigIsNotOverwritten()
{
    const QByteArray damaged = "{\n  \"mcpServers\": {}\n  \"theme\": \"dark\"\n}\n";
    const MockServer server;
    World world;
    world.write(desktopConfig, damaged);
    QCOMPARE(world.run({"add", "docs", server.url()}).code, 0);

    const Outcome outcome = world.run({"install", "docs", "--client", "claude-desktop"});
    QCOMPARE(outcome.code, 1);
    VERIFY_CONTAINS(outcome.err, "line 3");
    QCOMPARE(world.read(desktopConfig), damaged);
}

void CommandLineTest::theInstalledEntryLaunchesAndUninstallRestoresTheFile()
{
    const QByteArray original =
        "{\r\n\t\"zoom\": 1.50,\r\n\t\"mcpServers\": {\r\n\t\t\"other\": {\"command\": \"x\"}\r\n\t}\r\n}";
    MockServer server;
    World world;
    world.write(desktopConfig, original);
    QCOMPARE(world.run({"add", "docs", server.url(), "--header", "X-Key: open-sesame"}).code, 0);

    QCOMPARE(world.run({"install", "docs", "--client", "claude-desktop"}).code, 0);
    QVERIFY(!world.read(desktopConfig).contains("open-sesame"));
    const Json entry = Json::parse(world.read(desktopConfig)).value_or(Json())["mcpServers"]["docs"];
    QVERIFY(QDir::isAbsolutePath(entry["command"].toText()));
    QStringList arguments;
    for (const Json& argument : entry["args"].elements())
        arguments += argument.toText();
    McpClient client(world.startProgram(entry["command"].toText(), arguments));
    QVERIFY(client.handshake());
    QCOMPARE(client.echo("installed"), "installed");

    QCOMPARE(world.run({"uninstall", "docs", "--client", "claude-desktop"}).code, 0);
    QCOMPARE(world.read(desktopConfig), original);
}

const Suite<CommandLineTest> commandLineSuite;

} // namespace bk::test

#include "CommandLineTest.moc"
