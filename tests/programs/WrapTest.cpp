// A local server under `wrap`: how it is found and started, what it prints, and how it ends.
#include "tests/programs/Local.h"
#include "tests/support/Processes.h"

namespace bk::test {

class WrapTest : public QObject {
    Q_OBJECT
private slots:
    void aCrashIsReportedOnceAndTheNextResultSaysThatStateIsGone();
    void aCrashLoopBacksOffAndQuotesTheServer();
    void aWaitingCallOutlastsACrashLoop();
    void aServerThatClosesItsStdinIsReplacedAndTheUnreadCallRunsOnce();
    void aServerThatIsOnlySlowToReadIsLeftAlone();
    void noiseNeverReachesTheClient_data();
    void noiseNeverReachesTheClient();
    void aNotificationAfterNoiseIsDelivered();
    void aCommandThatCannotStartIsNamed_data();
    void aCommandThatCannotStartIsNamed();
    void findsWhatOnlyTheLoginShellKnows_data();
    void findsWhatOnlyTheLoginShellKnows();
    void theServerGetsTheClientsFolderAndEnvironmentThenItsOwn();
    void anIgnoredToolIsHiddenAndRefused();
    void servesFilesAndPipes_data();
    void servesFilesAndPipes();
    void nothingOutlivesAKilledOwner();
};

void WrapTest::aCrashIsReportedOnceAndTheNextResultSaysThatStateIsGone()
{
    World world;
    McpClient& client = world.client({"wrap", "--initial-retry-interval", "1h", "--", scriptedServer()});
    QVERIFY(client.handshake());
    QCOMPARE(client.echo("first"), "first");

    const Message error = use(client, "crash", "out of cheese");
    QVERIFY(isToolError(error));
    for (const char* part : {"may have run", "code 3", "out of cheese"})
        VERIFY_CONTAINS(textOf(error), part);

    const std::vector<Json> blocks = use(client, "echo", "second").result()["content"].elements();
    QCOMPARE(blocks.size(), 2U);
    QCOMPARE(blocks.front()["text"].toText(), "second");
    VERIFY_CONTAINS(blocks.back()["text"].toText(), "is gone");
    QCOMPARE(use(client, "echo").result()["content"].elements().size(), 1U);
    QCOMPARE(world.read("calls"), "echo\ncrash\necho\necho\n");
}

void WrapTest::aCrashLoopBacksOffAndQuotesTheServer()
{
    World world;
    McpClient& client = world.client(QStringList{"wrap", "--initial-retry-interval", "1h", "--max-wait", "600ms"}
                                     + serverAfter("echo >> starts; echo no licence >&2; exit 1"));

    VERIFY_CONTAINS(client.echo("anyone?"), "no licence");
    QCOMPARE(world.read("starts").size(), 2);
}

void WrapTest::aWaitingCallOutlastsACrashLoop()
{
    World world;
    McpClient& client = world.client(QStringList{"wrap", "--initial-retry-interval", "10ms"}
                                     + serverAfter("echo >> starts; [ $(wc -l < starts) -gt 4 ] || exit 1"));

    QVERIFY(client.handshake());
    QCOMPARE(client.echo("at last"), "at last");
    QCOMPARE(world.read("calls"), "echo\n");
}

void WrapTest::aServerThatClosesItsStdinIsReplacedAndTheUnreadCallRunsOnce()
{
    World world;
    McpClient& client =
        world.client(QStringList{"wrap"} + serverAfter("[ -e deaf ] || { exec <&-; echo $$ > deaf; exec sleep 100; }"));

    QCOMPARE(client.echo("heard"), "heard");
    QCOMPARE(world.read("calls"), "echo\n");
    QVERIFY(goesAway(pidIn(world, "deaf")));
}

void WrapTest::aServerThatIsOnlySlowToReadIsLeftAlone()
{
    World world;
    McpClient& client = world.client(QStringList{"wrap"} + serverAfter("echo >> starts; sleep 1.3"));

    QCOMPARE(client.echo("patience"), "patience");
    QCOMPARE(world.read("starts").size(), 1);
    QVERIFY(!client.process().readAllStandardError().contains("closed its stdin"));
}

void WrapTest::noiseNeverReachesTheClient_data()
{
    QTest::addColumn<QString>("noise");
    const QString request = R"({"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"print"}})";
    QTest::newRow("lines") << "Listening on stdio\n\n42\n[]\n";
    QTest::newRow("a progress bar before the reply") << "\x1b[32m 10%\r{ 99% }";
    QTest::newRow("JSON before the reply") << R"({"level":"info"})";
    QTest::newRow("a JSON log line") << "{\"level\":30,\"method\":\"GET\",\"id\":2}\n";
    QTest::newRow("a JSON log line with an error") << "{\"level\":50,\"error\":{\"message\":\"slow disk\"}}\n";
    QTest::newRow("a quoted request") << "received " + request + '\n';
    QTest::newRow("a quoted request before the reply") << "received " + request;
    QTest::newRow("a quoted notification") << "got {\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n";
}

void WrapTest::noiseNeverReachesTheClient()
{
    QFETCH(QString, noise);
    World world;
    McpClient& client = world.client({"wrap", "--", scriptedServer()});
    QVERIFY(client.handshake());

    QCOMPARE(textOf(use(client, "print", noise)), noise);
    QCOMPARE(client.received().size(), 2U);
}

void WrapTest::aNotificationAfterNoiseIsDelivered()
{
    World world;
    McpClient& client = world.client({"wrap", "--", scriptedServer()});
    QVERIFY(client.handshake());
    const QByteArray notification = R"({"jsonrpc":"2.0","method":"notifications/message","params":{"data":"hi"}})";

    use(client, "print", "working..." + notification + '\n');
    QCOMPARE(client.received().at(1).json().bytes(), notification);
}

void WrapTest::aCommandThatCannotStartIsNamed_data()
{
    QTest::addColumn<QStringList>("arguments");
    QTest::addColumn<QString>("words");
    QTest::newRow("not on PATH") << QStringList{"--", "no-such-server"} << "no-such-server is not on PATH";
    QTest::newRow("no such file") << QStringList{"--", "./gone"} << "gone does not exist";
    QTest::newRow("not executable") << QStringList{"--", "./plain"} << "plain is not executable";
    QTest::newRow("no interpreter") << QStringList{"--", "./script"} << "script could not be started";
    QTest::newRow("no folder") << QStringList{"--cwd", "nowhere", "--", scriptedServer()} << "nowhere";
}

void WrapTest::aCommandThatCannotStartIsNamed()
{
    QFETCH(QStringList, arguments);
    QFETCH(QString, words);
    World world;
    world.environment.insert("SHELL", "/bin/sh");
    world.write("plain", "text");
    writeScript(world, "script", "#!/no/such/interpreter\n");
    McpClient& client = world.client(QStringList{"wrap"} + arguments);

    VERIFY_CONTAINS(client.echo("anyone?"), words);
    QCOMPARE(outcomeOf(client.process()).code, 1);
}

void WrapTest::findsWhatOnlyTheLoginShellKnows_data()
{
    QTest::addColumn<QString>("command");
    QTest::addColumn<QByteArray>("greeting");
    QTest::newRow("the command") << "runtime" << QByteArray("echo Welcome");
    QTest::newRow("a script's interpreter") << "./script" << QByteArray("echo Welcome");
    QTest::newRow("a slow shell") << "runtime" << QByteArray("sleep 4");
}

void WrapTest::findsWhatOnlyTheLoginShellKnows()
{
    QFETCH(QString, command);
    QFETCH(QByteArray, greeting);
    World world;
    world.environment.insert("SHELL", "/bin/sh");
    world.write(".profile", greeting + "; PATH=$HOME/tools:$PATH\n");
    writeScript(world, "tools/runtime", "#!/bin/sh\nexec '" + scriptedServer().toUtf8() + "'\n");
    writeScript(world, "script", "#!/usr/bin/env runtime\n");
    McpClient& client = world.client({"wrap", "--initial-retry-interval", "1h", "--", command});

    QVERIFY(client.handshake());
    VERIFY_CONTAINS(textOf(use(client, "variable", "PATH")), world.pathOf("tools"));
}

void WrapTest::theServerGetsTheClientsFolderAndEnvironmentThenItsOwn()
{
    World world;
    world.environment.insert("COLOUR", "red");
    world.write("a project/file", "");
    McpClient& plain = world.client({"wrap", "--", scriptedServer()});
    McpClient& own = world.client({"wrap", "--cwd", "a project", "--env", "COLOUR=${a}=b", "--", scriptedServer()});
    QVERIFY(plain.handshake() && own.handshake());

    QCOMPARE(textOf(use(plain, "folder")), world.environment.value("HOME"));
    QCOMPARE(textOf(use(plain, "variable", "COLOUR")), "red");
    QCOMPARE(textOf(use(plain, "variable", "PATH")), world.environment.value("PATH"));
    QCOMPARE(textOf(use(own, "folder")), world.pathOf("a project"));
    QCOMPARE(textOf(use(own, "variable", "COLOUR")), "${a}=b");
}

void WrapTest::anIgnoredToolIsHiddenAndRefused()
{
    World world;
    McpClient& client = world.client({"wrap", "--ignore-tool", "cr*", "--", scriptedServer()});
    QVERIFY(client.handshake());

    const QStringList names = toolNames(client);
    QVERIFY(names.contains("echo") && !names.contains("crash"));
    VERIFY_CONTAINS(textOf(use(client, "crash")), "crash");
    QCOMPARE(world.read("calls"), "");
}

void WrapTest::servesFilesAndPipes_data()
{
    QTest::addColumn<QString>("line");
    QTest::newRow("files") << R"("$0" wrap -- "$1" < in > out)";
    QTest::newRow("pipes") << R"(cat in | "$0" wrap -- "$1" | cat > out)";
    QTest::newRow("no stderr") << R"("$0" wrap -- "$1" < in > out 2>&-)";
    QTest::newRow("an entry") << R"("$0" add notes -- "$1" && "$0" connect notes < in > out)";
}

void WrapTest::servesFilesAndPipes()
{
    QFETCH(QString, line);
    World world;
    world.write("in", R"({"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}})"
                      "\r\n"
                      R"({"jsonrpc":"2.0","method":"notifications/initialized"})"
                      "\n"
                      R"({"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"folder"}})");

    QCOMPARE(outcomeOf(world.startProgram("sh", {"-c", line, builtProgram("bridgekeeper"), scriptedServer()})).code, 0);
    const QByteArrayList replies = world.read("out").trimmed().split('\n');
    QCOMPARE(replies.size(), 2);
    VERIFY_CONTAINS(replies.last(), world.environment.value("HOME"));
}

/// One test for all the owners, since each takes the keeper's full four seconds.
void WrapTest::nothingOutlivesAKilledOwner()
{
    const QStringList stubborn = serverAfter("trap '' TERM; sleep 60 & echo $! > child");
    World wrapped;
    World connected;
    World unkept;
    World asking;
    QCOMPARE(connected.run(QStringList{"add", "notes"} + stubborn).code, 0);
    // PATH is all that a keeper inherits, so it is what marks the keeper as this test's.
    unkept.environment.insert("PATH", "/usr/bin:/bin:" + unkept.pathOf("bin"));
    asking.environment.insert("SHELL", "/bin/sh");
    asking.write(".profile", "sleep 60 & echo $! > $HOME/child; wait\n");
    const std::array clients{&wrapped.client(QStringList{"wrap"} + stubborn), &connected.client({"connect", "notes"}),
                             &unkept.client(QStringList{"wrap"} + stubborn)};
    QList<qint64> pids;
    for (McpClient* client : clients) {
        QVERIFY(client->handshake());
        pids += serverPid(*client);
    }
    const QList<qint64> keepers = processesOf(unkept, "bridgekeeper-keeper");
    QCOMPARE(keepers.size(), 1);
    killProcess(keepers.first());
    QVERIFY(goesAway(keepers.first()));
    QVERIFY(eventually([&] { return !processesOf(unkept, "bridgekeeper-keeper").isEmpty(); }));
    QCOMPARE(serverPid(*clients.back()), pids.last());
    McpClient& waiting = asking.client({"wrap", "--", "no-such-server"});
    waiting.startEcho("anyone?");
    for (const World* world : {&wrapped, &connected, &unkept, &asking})
        pids += pidIn(*world, "child");

    waiting.process().kill();
    for (const McpClient* client : clients)
        client->process().kill();
    QVERIFY(std::ranges::all_of(pids, goesAway));
    QVERIFY(eventually([&] { return processesOf(unkept, "bridgekeeper-keeper").isEmpty(); }));
}

const Suite<WrapTest> wrapSuite;

} // namespace bk::test

#include "WrapTest.moc"
