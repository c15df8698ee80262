// Entries whose program Bridgekeeper runs: a local server behind `connect`, and the program of --launch.
#include "tests/programs/Local.h"
#include "tests/support/MockServer.h"
#include "tests/support/Processes.h"

namespace bk::test {

class LocalEntryTest : public QObject {
    Q_OBJECT
private slots:
    void statusShowsTheServersPidRestartsAndClients();
    void statusCountsTheMemoryOfTheServersWholeGroup();
    void disableRestartAndSetReachTheServer();
    void theServerOutlivesTheSupervisor();
    void anArgumentReachesTheServerWhole();
    void secretsAreMaskedInLogsAndErrors();
    void aClientThatStartsDuringAnOutageHasItsTools_data();
    void aClientThatStartsDuringAnOutageHasItsTools();
    void bridgeKeepsALaunchedProgramAlive();
    void aLaunchedProgramEndsWithItsWorker();
};

namespace {

/// The entry `notes`, whose server fails to start while the file `broken` exists.
struct Notes {
    [[nodiscard]] bool attach(const QStringList& flags = {})
    {
        if (world.run(QStringList{"add", "notes"} + flags + serverAfter("[ ! -e broken ] || exit 1")).code != 0)
            return false;
        client = &world.client({"connect", "notes"});
        return client->handshake() && world.reaches("notes", State::Connected);
    }

    World world;
    McpClient* client = nullptr;
};

/// A URL on which nothing listens, with the flags that launch the demo there. Its pid goes to the file `launched`.
QStringList launchedDemo(const World& world)
{
    const QString url = MockServer().url();
    const QString script = QString("#!/bin/sh\necho $$ > '%1'\nexec '%2' demo --port %3\n")
                               .arg(world.pathOf("launched"), builtProgram("bridgekeeper"))
                               .arg(QUrl(url).port());
    writeScript(world, "launch", script.toUtf8());
    return {url, "--launch", world.pathOf("launch"), "--initial-retry-interval", "50ms"};
}

} // namespace

void LocalEntryTest::statusShowsTheServersPidRestartsAndClients()
{
    Notes f;
    QVERIFY(f.attach());
    const qint64 first = serverPid(*f.client);
    QCOMPARE(f.world.entry("notes").pid.value_or(0), first);

    killProcess(first);
    QVERIFY(eventually([&] { return f.world.entry("notes").restarts == 1; }));
    const qint64 second = serverPid(*f.client);
    QVERIFY(eventually([&] { return f.world.entry("notes").pid == second; }));

    McpClient& other = f.world.client({"connect", "notes"});
    QVERIFY(other.handshake());
    QVERIFY(serverPid(other) != second);
    QVERIFY(eventually([&] { return f.world.entry("notes").clients == 2; }));
}

void LocalEntryTest::statusCountsTheMemoryOfTheServersWholeGroup()
{
    World world;
    // dd holds its one block while it waits to write it.
    const QStringList server = serverAfter("(dd if=/dev/zero bs=50M count=1 | sleep 60) >/dev/null & true");
    QCOMPARE(world.run(QStringList{"add", "notes"} + server).code, 0);
    QVERIFY(world.client({"connect", "notes"}).handshake());
    QVERIFY(eventually([&] { return world.entry("notes").memoryBytes > 50'000'000; }));
    QCOMPARE(world.entry("notes").processes.pids.size(), 1);
    QCOMPARE(world.run({"disable", "notes"}).code, 0);
    QVERIFY(eventually([&] { return world.entry("notes").memoryBytes < 50'000'000; }));
    QVERIFY(world.entry("notes").memoryBytes > 0);
}

void LocalEntryTest::disableRestartAndSetReachTheServer()
{
    Notes f;
    QVERIFY(f.attach());
    const auto endsTheServer = [&f](const QStringList& command) {
        const qint64 pid = serverPid(*f.client);
        return f.world.run(command).code == 0 && goesAway(pid);
    };

    QVERIFY(endsTheServer({"restart", "notes"}));
    QVERIFY(endsTheServer({"set", "notes", "--env", "COLOUR=green"}));
    QCOMPARE(textOf(use(*f.client, "variable", "COLOUR")), "green");
    QVERIFY(endsTheServer({"disable", "notes"}));
    VERIFY_CONTAINS(f.client->echo("anyone?"), "switched off");
    QCOMPARE(f.world.run({"enable", "notes"}).code, 0);
    QVERIFY(f.world.reaches("notes", State::Connected));
    QCOMPARE(f.client->echo("on again"), "on again");
    QCOMPARE(f.world.entry("notes").restarts, 0);
}

void LocalEntryTest::theServerOutlivesTheSupervisor()
{
    Notes f;
    QVERIFY(f.attach());
    const qint64 server = serverPid(*f.client);
    const qint64 supervisor = f.world.status().supervisorPid;

    killProcess(supervisor);
    QVERIFY(goesAway(supervisor));
    QVERIFY(f.world.reaches("notes", State::Connected));
    QCOMPARE(f.world.run({"quit"}).code, 0);
    QCOMPARE(serverPid(*f.client), server);
    QVERIFY(f.world.reaches("notes", State::Connected));
}

void LocalEntryTest::anArgumentReachesTheServerWhole()
{
    World world;
    const QString argument = QChar(QChar::ByteOrderMark) + QString(R"(id "é" $HOME \)");
    QCOMPARE(world.run(QStringList{"add", "notes"} + serverAfter(R"(printf %s "$1" >seen)") << argument).code, 0);
    QVERIFY(world.client({"connect", "notes"}).handshake());
    QCOMPARE(world.read("seen"), argument.toUtf8());
}

void LocalEntryTest::secretsAreMaskedInLogsAndErrors()
{
    Notes f;
    QVERIFY(f.attach({"--env", "TOKEN=open-sesame"}));

    use(*f.client, "print", "stdout has open-sesame\n");
    VERIFY_CONTAINS(textOf(use(*f.client, "crash", "stderr has open-sesame")), "stderr has ***");
    const QString log = f.world.run({"logs", "notes"}).out;
    VERIFY_CONTAINS(log, "stdout has ***");
    VERIFY_CONTAINS(log, "stderr has ***");
    QVERIFY(!(log + f.world.run({"status", "--json"}).out).contains("open-sesame"));
}

void LocalEntryTest::aClientThatStartsDuringAnOutageHasItsTools_data()
{
    QTest::addColumn<bool>("isSwitchedOff");
    QTest::newRow("down") << false;
    QTest::newRow("switched off") << true;
}

void LocalEntryTest::aClientThatStartsDuringAnOutageHasItsTools()
{
    QFETCH(bool, isSwitchedOff);
    Notes f;
    QVERIFY(f.attach({"--ignore-tool", "crash"}));
    const QStringList names = toolNames(*f.client);
    QVERIFY(names.contains("echo") && !names.contains("crash"));

    f.world.write("broken", "");
    QCOMPARE(f.world.run({isSwitchedOff ? "disable" : "enable", "notes"}).code, 0);
    McpClient& late = f.world.client({"connect", "notes"});
    QVERIFY(late.handshake());
    QCOMPARE(toolNames(late), names);

    QVERIFY(QFile::remove(f.world.pathOf("broken")));
    QVERIFY(eventually([&] { return f.world.entry("notes").clients == 2; }));
    QCOMPARE(f.world.run({isSwitchedOff ? "enable" : "retry", "notes"}).code, 0);
    QVERIFY(f.world.reaches("notes", State::Connected));
    QCOMPARE(late.echo("back"), "back");
}

void LocalEntryTest::bridgeKeepsALaunchedProgramAlive()
{
    World world;
    McpClient& client = world.client(QStringList{"bridge"} + launchedDemo(world));
    QVERIFY(client.handshake());
    const qint64 first = pidIn(world, "launched");

    killProcess(first);
    QVERIFY(eventually([&] { return pidIn(world, "launched") != first; }));
    QCOMPARE(client.echo("again"), "again");

    client.process().closeWriteChannel();
    QCOMPARE(outcomeOf(client.process()).code, 0);
    QVERIFY(!program::isRunning(pidIn(world, "launched")));
}

void LocalEntryTest::aLaunchedProgramEndsWithItsWorker()
{
    World world;
    QCOMPARE(world.run(QStringList{"add", "demo"} + launchedDemo(world)).code, 0);
    McpClient& client = world.client({"connect", "demo"});
    QVERIFY(client.handshake());

    for (const bool killsSupervisor : {false, true}) {
        const qint64 launched = pidIn(world, "launched");
        killProcess(killsSupervisor ? world.status().supervisorPid : world.entry("demo").pid.value_or(0));
        QVERIFY(goesAway(launched));
        QCOMPARE(client.echo("again"), "again");
    }
    QCOMPARE(world.run({"quit"}).code, 0);
    QVERIFY(!program::isRunning(pidIn(world, "launched")));
}

const Suite<LocalEntryTest> localEntrySuite;

} // namespace bk::test

#include "LocalEntryTest.moc"
