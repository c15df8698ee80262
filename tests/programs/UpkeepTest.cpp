// The commands that do in a terminal what the window does: doctor, activity, pause, autostart, completions.
#include "tests/programs/Local.h"
#include "tests/support/MockServer.h"
#include "tests/support/Suite.h"
#include "tests/support/World.h"

#include <QFile>
#include <QTest>

namespace bk::test {

class UpkeepTest : public QObject {
    Q_OBJECT
private slots:
    void doctorFindsNothingWrongWithAHealthySetup();
    void doctorNamesEachProblemAndItsFix();
    void activityListsCallsButNotWhatTheyCarried();
    void aPauseKeepsEachEntrysOwnSwitch();
    void aHiddenToolCanBeShownAgain();
    void autostartWritesAndRemovesADesktopFile();
    void bashCompletesCommandsEntriesFlagsAndClients();
};

void UpkeepTest::doctorFindsNothingWrongWithAHealthySetup()
{
    MockServer server;
    World world;
    QCOMPARE(world.run({"add", "docs", server.url()}).code, 0);
    QCOMPARE(world.run({"add", "local", "--", "sh"}).code, 0);
    QCOMPARE(world.run({"install", "docs", "--client", "claude-desktop"}).code, 0);

    const Outcome outcome = world.run({"doctor"});
    QVERIFY2(outcome.code == 0 && outcome.out.contains("answers"), qPrintable(outcome.out));
    QCOMPARE(server.sessionCount(), 0);
}

void UpkeepTest::doctorNamesEachProblemAndItsFix()
{
    MockServer server;
    World world;
    world.run({"add", "my docs", server.url() + "?key=swordfish"});
    world.run({"add", "keyed", server.url(), "--header", "X-Key: ${MISSING_KEY}"});
    world.run({"add", "gone", "--", "no-such-program"});
    server.stop();
    world.write(".cursor/mcp.json", "{\n  \"mcpServers\": {,}\n}");
    world.write(
        desktopConfig,
        R"({"mcpServers": {"theirs": {"command": "sh", "args": ["./server.sh"]}, "keyed": {"command": "/old/bridgekeeper", "args": ["connect", "keyed"]}}})");

    const Outcome outcome = world.run({"doctor"});
    QCOMPARE(outcome.code, 1);
    for (const char* words :
         {"refused", "`bridgekeeper set 'my docs' --launch COMMAND`", "--env MISSING_KEY=VALUE",
          "no-such-program is not on PATH", "line 2", "relative path ./server.sh",
          "/old/bridgekeeper, which no longer exists", "`bridgekeeper install keyed --client claude-desktop`"})
        QVERIFY2(outcome.out.contains(words), qPrintable(words + ('\n' + outcome.out)));
    QVERIFY(!outcome.out.contains("swordfish"));
}

void UpkeepTest::activityListsCallsButNotWhatTheyCarried()
{
    MockServer server;
    World world;
    world.run({"add", "docs", server.url(), "--profile", "claude-desktop"});
    McpClient& client = world.client({"connect", "docs"});
    QVERIFY(client.handshake());
    QCOMPARE(client.echo("private words"), "private words");
    client.echo(QString(50'000, 'x'));

    QString out;
    QVERIFY(eventually([&] { return (out = world.run({"activity", "docs"}).out).contains("paged"); }));
    QVERIFY2(out.count("echo") == 2 && out.contains("connected") && !out.contains("private"), qPrintable(out));
}

void UpkeepTest::aPauseKeepsEachEntrysOwnSwitch()
{
    MockServer server;
    World world;
    world.run({"add", "docs", server.url()});
    world.run({"add", "spare", server.url()});
    world.run({"disable", "spare"});
    McpClient& client = world.client({"connect", "docs"});
    QVERIFY(client.handshake());

    QCOMPARE(world.run({"pause"}).code, 0);
    QVERIFY(client.echo("a").contains("switched off"));
    QCOMPARE(world.run({"resume"}).code, 0);
    QCOMPARE(client.echo("b"), "b");
    QCOMPARE(world.entry("spare").health.state, State::Off);
}

void UpkeepTest::aHiddenToolCanBeShownAgain()
{
    World world;
    world.run({"add", "local", "--ignore-tool", "delete_*", "--ignore-tool", "echo", "--ignore-tool", "crash", "--",
               scriptedServer()});
    McpClient& client = world.client({"connect", "local"});
    QVERIFY(client.handshake());
    QVERIFY(!toolNames(client).contains("echo") && client.echo("hidden") != "hidden");
    QVERIFY(eventually([&] { return world.entry("local").clients == 1; }));
    const qint64 server = serverPid(client);

    QCOMPARE(world.run({"set", "local", "--show-tool", "echo"}).code, 0);
    QVERIFY(eventually([&] { return toolNames(client).contains("echo"); }));
    QCOMPARE(client.echo("shown"), "shown");
    QVERIFY(!toolNames(client).contains("crash"));
    QCOMPARE(serverPid(client), server);
    const Outcome again = world.run({"set", "local", "--show-tool", "echo"});
    QVERIFY(again.code == 2 && again.err.contains("delete_*"));
}

void UpkeepTest::autostartWritesAndRemovesADesktopFile()
{
    World world;
    world.environment.remove("BRIDGEKEEPER_HOME");
    QVERIFY(world.run({"autostart", "on"}).out.contains("starts at login"));
    QVERIFY(world.read(".config/autostart/bridgekeeper.desktop")
                .contains("Exec=\"" + builtProgram("bridgekeeper-tray").toUtf8() + '"'));
    QVERIFY(world.run({"autostart", "off"}).out.contains("does not start"));
    QVERIFY(!QFile::exists(world.pathOf(".config/autostart/bridgekeeper.desktop")));
}

void UpkeepTest::bashCompletesCommandsEntriesFlagsAndClients()
{
    World world;
    world.run({"add", "my docs", "--", "sh"});
    const auto complete = [&world](const QString& words) {
        const QString script =
            "source <(\"$0\" completions bash); COMP_WORDS=(bridgekeeper " + words
            + "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _bridgekeeper \"$0\"; printf '%s;' \"${COMPREPLY[@]}\"";
        return outcomeOf(world.startProgram("bash", {"-c", script, builtProgram("bridgekeeper")})).out;
    };
    QCOMPARE(complete("doc"), "doctor;");
    QCOMPARE(complete("logs ''"), "my\\ docs;");
    QCOMPARE(complete("set x --max-w"), "--max-wait;");
    QCOMPARE(complete("install x --client claude-"), "claude-desktop;claude-code;");
}

const Suite<UpkeepTest> upkeepSuite;

} // namespace bk::test

#include "UpkeepTest.moc"
