// The Supervisor's and the workers' own mishaps, under live clients.
#include "base/ipc/Control.h"
#include "base/platform/LocalSocket.h"
#include "base/platform/Paths.h"
#include "tests/programs/Local.h"
#include "tests/support/MockServer.h"
#include "tests/support/Processes.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace bk::test {

class SupervisorTest : public QObject {
    Q_OBJECT
private slots:
    void callsBufferedInAWorkerThatEndsRunOnce_data();
    void callsBufferedInAWorkerThatEndsRunOnce();
    void tenClientsStartOneSupervisorThatInheritsNothing();
    void anotherTakesOverWhileAClientKeepsCalling();
    void aWorkerThatTheSupervisorDidNotStartIsTurnedAway();
    void aWorkerWhoseSupervisorHasDiedTakesNoSocket();
    void endingAChildThatHasYetToStartDoesNotEndItsParent();
    void anUpgradeWaitsForTheCallInFlight_data();
    void anUpgradeWaitsForTheCallInFlight();
    void anUpgradeWaitsForADamagedFileToBeMended();
    void followsHandEditsAndOutlivesADamagedFile();
    void aSuccessorBesideADamagedFileServesTheAttachedClients_data();
    void aSuccessorBesideADamagedFileServesTheAttachedClients();
    void aClientThatStartsWhileItsEntryIsAwayHasItsTools();
    void worksUnderAVeryLongHome();
};

namespace {

/// Waiting leaves no trace to watch for, so a Supervisor that would not wait gets this long to show it.
constexpr Duration timeToUpgrade = 600ms;

/// Ends in " (deleted)" once the file has been replaced.
QString programOf(qint64 pid)
{
    return QFile::symLinkTarget(QString("/proc/%1/exe").arg(pid));
}

struct Wiki {
    [[nodiscard]] bool add()
    {
        return world.run({"add", "wiki", server.url(), "--initial-retry-interval", "20ms"}).code == 0;
    }

    qint64 worker() { return world.entry("wiki").pid.value_or(0); }

    MockServer server;
    World world;
};

} // namespace

void SupervisorTest::callsBufferedInAWorkerThatEndsRunOnce_data()
{
    QTest::addColumn<QString>("mishap");
    for (const char* mishap : {"kill the worker", "kill the Supervisor", "restart", "quit"})
        QTest::newRow(mishap) << mishap;
}

void SupervisorTest::callsBufferedInAWorkerThatEndsRunOnce()
{
    QFETCH(QString, mishap);
    Wiki f;
    QVERIFY(f.add());
    McpClient& client = f.world.client({"connect", "wiki"});
    QVERIFY(client.handshake());
    QCOMPARE(client.echo("first"), "first");
    f.server.stop();
    QVERIFY(f.world.reaches("wiki", State::Reconnecting));
    const Json one = client.startEcho("one");
    const Json two = client.startEcho("two");
    QVERIFY(eventually([&] { return f.world.entry("wiki").health.buffered == 2; }));
    const qint64 worker = f.worker();

    if (mishap.startsWith("kill"))
        killProcess(mishap.endsWith("worker") ? worker : f.world.status().supervisorPid);
    else
        QCOMPARE(f.world.run(mishap == "quit" ? QStringList{mishap} : QStringList{mishap, "wiki"}).code, 0);
    QVERIFY(goesAway(worker));
    f.server.start();
    // After `quit`, only a new call brings a Supervisor back.
    QCOMPARE(client.echo("three"), "three");
    QCOMPARE(textOf(client.replyTo(one)), "one");
    QCOMPARE(textOf(client.replyTo(two)), "two");
    QStringList ran = f.server.echoed();
    ran.sort();
    QCOMPARE(ran, (QStringList{"one", "three", "two"}));
}

void SupervisorTest::tenClientsStartOneSupervisorThatInheritsNothing()
{
    Wiki f;
    QVERIFY(f.add());
    f.world.environment.insert("CLIENT_SECRET", "open-sesame");
    std::vector<McpClient*> clients(10);
    for (McpClient*& client : clients) {
        client = new McpClient(
            f.world.startProgram("sh", {"-c", "exec \"$0\" connect wiki 7> held", builtProgram("bridgekeeper")}));
    }

    for (McpClient* client : clients) {
        QVERIFY(client->handshake());
        QCOMPARE(client->echo("hello"), "hello");
    }
    QVERIFY(eventually([&] { return f.world.entry("wiki").clients == 10; }));
    const qint64 supervisor = f.world.status().supervisorPid;
    QVERIFY(eventually([&] { return processesOf(f.world, "supervise") == QList{supervisor}; }));
    QCOMPARE(processesOf(f.world, "worker"), QList{f.worker()});
    for (const qint64 pid : {supervisor, f.worker()}) {
        QVERIFY(!processFile(pid, "environ").contains("CLIENT_SECRET"));
        QCOMPARE(QFile::symLinkTarget(QString("/proc/%1/cwd").arg(pid)), "/");
        const QDir descriptors(QString("/proc/%1/fd").arg(pid));
        for (const char* number : {"0", "1", "2"})
            QCOMPARE(QFile::symLinkTarget(descriptors.filePath(number)), "/dev/null");
        QVERIFY(QFile::symLinkTarget(descriptors.filePath("7")) != f.world.pathOf("held"));
    }
}

void SupervisorTest::anotherTakesOverWhileAClientKeepsCalling()
{
    Wiki f;
    QVERIFY(f.add());
    McpClient& client = f.world.client({"connect", "wiki"});
    QVERIFY(client.handshake());
    QCOMPARE(client.echo("before"), "before");
    QCOMPARE(f.world.run({"supervise"}).code, 1);

    const qint64 successor = f.world.start({"supervise", "--take-over"}).processId();
    bool wasAlwaysAnswered = true;
    QVERIFY(eventually([&] {
        wasAlwaysAnswered = client.echo("during") == "during" && wasAlwaysAnswered;
        return f.world.status().supervisorPid == successor;
    }));
    QVERIFY(wasAlwaysAnswered);
    QCOMPARE(client.echo("after"), "after");
}

void SupervisorTest::aWorkerThatTheSupervisorDidNotStartIsTurnedAway()
{
    Wiki f;
    QVERIFY(f.add());
    f.world.start({"supervise"});
    QVERIFY(f.world.reaches("wiki", State::Connected));

    QCOMPARE(f.world.run({"worker", "wiki"}).code, 0);
    McpClient& client = f.world.client({"connect", "wiki"});
    QVERIFY(client.handshake());
    QCOMPARE(client.echo("still here"), "still here");
    QCOMPARE(f.world.entry("wiki").restarts, 0);
}

void SupervisorTest::aWorkerWhoseSupervisorHasDiedTakesNoSocket()
{
    const ScratchHome home;
    Wiki f;
    f.world.environment.insert("HOME", QDir::homePath());
    QProcess& supervisor = f.world.start({"--version"});
    const control::Hello helloOfDeadProcess{control::Role::Supervisor, {}, supervisor.processId()};
    QCOMPARE(outcomeOf(supervisor).code, 0);
    const auto listener = LocalListener::listen(paths::controlSocket(), [&](std::unique_ptr<Stream> stream) {
        control::Channel(std::move(stream), helloOfDeadProcess)
            .send(control::Assignment{Entry{.name = "wiki", .url = f.server.url()}});
    });
    QVERIFY(listener);
    const auto successor = LocalListener::listen(paths::workerSocket("wiki"), [](std::unique_ptr<Stream>) {});
    QVERIFY(successor);

    QCOMPARE(f.world.run({"worker", "wiki"}).code, 0);
    QVERIFY(connectLocal(paths::workerSocket("wiki")));
}

void SupervisorTest::endingAChildThatHasYetToStartDoesNotEndItsParent()
{
    const auto wasToldToEnd = std::make_shared<bool>();
    program::onTermination([wasToldToEnd] { *wasToldToEnd = true; });
    const pid_t child = ::fork();
    if (child == 0)
        ::_exit(std::raise(SIGTERM));
    int status = 0;
    ::waitpid(child, &status, 0);
    QCoreApplication::processEvents();
    for (const int number : {SIGTERM, SIGINT, SIGHUP})
        std::signal(number, SIG_DFL);

    QVERIFY(!*wasToldToEnd);
    QVERIFY(WIFSIGNALED(status));
}

void SupervisorTest::anUpgradeWaitsForTheCallInFlight_data()
{
    QTest::addColumn<bool>("isLinked");
    QTest::newRow("the file is replaced") << false;
    QTest::newRow("a link moves to another folder") << true;
}

void SupervisorTest::anUpgradeWaitsForTheCallInFlight()
{
    QFETCH(bool, isLinked);
    Wiki f;
    const QString installed = f.world.pathOf("bridgekeeper");
    const auto install = [&](const QString& version) {
        const QString file = isLinked ? f.world.pathOf(version + "/bridgekeeper") : installed;
        QFile::remove(installed);
        return QDir().mkpath(f.world.pathOf(version)) && QFile::copy(builtProgram("bridgekeeper"), file)
               && (!isLinked || QFile::link(file, installed));
    };
    std::function<void()> answer;
    f.server.tools["slow"] = [&](const Message& call, loopback::Exchange& exchange) {
        answer = [&f, call, open = QPointer(&exchange)] {
            QVERIFY(open);
            f.server.tools["echo"](call, *open);
        };
    };
    QVERIFY(f.add() && install("1"));
    McpClient& client = *new McpClient(f.world.startProgram(installed, {"connect", "wiki"}));
    QVERIFY(client.handshake());
    const Json slow = client.startCall("slow", R"({"text":"done"})"_json);
    QVERIFY(eventually([&] { return answer != nullptr; }));
    const qint64 supervisor = f.world.status().supervisorPid;
    const qint64 worker = f.worker();

    QVERIFY(install("2"));
    QTest::qWait(timeToUpgrade.count());
    // The old worker has not even been asked to end: it still takes new calls.
    QVERIFY(!f.world.entry("wiki").isFinishingCalls);
    QCOMPARE(client.echo("meanwhile"), "meanwhile");
    QCOMPARE(f.worker(), worker);
    QVERIFY(!client.hasReplyTo(slow));
    answer();
    QCOMPARE(textOf(client.replyTo(slow)), "done");
    QVERIFY(goesAway(worker));
    QCOMPARE(client.echo("after"), "after");
    QCOMPARE(f.server.callsOf("slow").size(), 1U);
    QCOMPARE(f.world.status().supervisorPid, supervisor);
    for (const qint64 pid : {supervisor, f.worker()})
        QCOMPARE(programOf(pid), QFileInfo(installed).canonicalFilePath());
}

void SupervisorTest::anUpgradeWaitsForADamagedFileToBeMended()
{
    Wiki f;
    const QString installed = f.world.pathOf("bridgekeeper");
    QVERIFY(f.add() && QFile::copy(builtProgram("bridgekeeper"), installed));
    McpClient& client = *new McpClient(f.world.startProgram(installed, {"connect", "wiki"}));
    QVERIFY(client.handshake());
    const qint64 worker = f.worker();
    const QByteArray settings = f.world.read(settingsPath);
    f.world.write(settingsPath, "{");
    QVERIFY(eventually([&] { return !f.world.status().settingsError.isEmpty(); }));
    const qint64 supervisor = f.world.status().supervisorPid;

    QVERIFY(QFile::remove(installed) && QFile::copy(builtProgram("bridgekeeper"), installed));
    QTest::qWait(timeToUpgrade.count());
    QCOMPARE(client.echo("still here"), "still here");
    QCOMPARE(f.worker(), worker);
    VERIFY_CONTAINS(programOf(supervisor), "(deleted)");
    f.world.write(settingsPath, settings);
    QVERIFY(goesAway(worker));
    QCOMPARE(client.echo("after"), "after");
    QCOMPARE(programOf(supervisor), QFileInfo(installed).canonicalFilePath());
}

void SupervisorTest::followsHandEditsAndOutlivesADamagedFile()
{
    Wiki f;
    QVERIFY(f.add());
    McpClient& client = f.world.client({"connect", "wiki"});
    QVERIFY(client.handshake());
    QByteArray settings = f.world.read(settingsPath);
    const QByteArray damaged = settings.left(settings.size() / 2);

    f.world.write(settingsPath, damaged);
    QVERIFY(eventually([&] { return !f.world.status().settingsError.isEmpty(); }));
    QCOMPARE(f.world.run({"disable", "wiki"}).code, 1);
    QCOMPARE(f.world.read(settingsPath), damaged);
    const qint64 worker = f.worker();
    killProcess(worker);
    QVERIFY(goesAway(worker));
    QCOMPARE(client.echo("still here"), "still here");

    f.world.write(settingsPath, "\xEF\xBB\xBF" + settings.replace("true", "false").replace("\n", "\r\n"));
    QVERIFY(f.world.reaches("wiki", State::Off));
    QCOMPARE(f.world.status().settingsError, "");
    VERIFY_CONTAINS(client.echo("anyone?"), "switched off");
}

void SupervisorTest::aSuccessorBesideADamagedFileServesTheAttachedClients_data()
{
    QTest::addColumn<bool>("isKilled");
    QTest::newRow("killed") << true;
    QTest::newRow("quit") << false;
}

void SupervisorTest::aSuccessorBesideADamagedFileServesTheAttachedClients()
{
    QFETCH(bool, isKilled);
    Wiki f;
    QVERIFY(f.add() && f.world.run({"add", "old", f.server.url()}).code == 0);
    McpClient& client = f.world.client({"connect", "wiki"});
    McpClient& clientOfOld = f.world.client({"connect", "old"});
    QVERIFY(client.handshake() && clientOfOld.handshake());
    QCOMPARE(f.world.run({"remove", "old"}).code, 0);
    VERIFY_CONTAINS(clientOfOld.echo("anyone?"), "switched off");
    QByteArray settings = f.world.read(settingsPath);
    f.world.write(settingsPath, "{");

    const qint64 worker = f.worker();
    if (isKilled)
        killProcess(f.world.status().supervisorPid);
    else
        QCOMPARE(f.world.run({"quit"}).code, 0);
    QVERIFY(goesAway(worker));
    QCOMPARE(client.echo("still here"), "still here");
    VERIFY_CONTAINS(clientOfOld.echo("anyone?"), "switched off");
    QCOMPARE(f.world.status().entries.size(), 1U);
    QVERIFY(!f.world.status().settingsError.isEmpty());
    QCOMPARE(f.world.read(settingsPath), "{");

    f.world.write(settingsPath, settings.replace("true", "false"));
    QVERIFY(f.world.reaches("wiki", State::Off));
}

void SupervisorTest::aClientThatStartsWhileItsEntryIsAwayHasItsTools()
{
    Wiki f;
    QVERIFY(f.add());
    const auto toolsOfANewClient = [&f] {
        McpClient& client = f.world.client({"connect", "wiki"});
        return client.handshake() ? toolNames(client) : QStringList();
    };
    const QStringList names = toolsOfANewClient();
    QVERIFY(names.contains("echo"));

    f.server.stop();
    QCOMPARE(toolsOfANewClient(), names);
    QCOMPARE(f.world.run({"disable", "wiki"}).code, 0);
    QCOMPARE(toolsOfANewClient(), names);
}

void SupervisorTest::worksUnderAVeryLongHome()
{
    Wiki f;
    const QString home = f.world.pathOf(QString(200, 'h') + "/a home é/" + QString(200, 'e'));
    QVERIFY(QDir().mkpath(home));
    f.world.environment.insert("HOME", home);
    QVERIFY(f.add());
    McpClient& client = f.world.client({"connect", "wiki"});

    QVERIFY(client.handshake());
    QCOMPARE(client.echo("hello"), "hello");
    QVERIFY(f.world.reaches("wiki", State::Connected));
}

const Suite<SupervisorTest> supervisorSuite;

} // namespace bk::test

#include "SupervisorTest.moc"
