// What restarts a worker or ends a Supervisor, and what each waits for, with the real programs.
#include "tests/support/MockServer.h"
#include "tests/support/Processes.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QTest>

#include <csignal>

namespace bk::test {

class LifecycleTest : public QObject {
    Q_OBJECT
private slots:
    void aNewPolicyRestartsNothingAndANewTargetDoes();
    void anOrderWaitsForTheCallInFlight_data();
    void anOrderWaitsForTheCallInFlight();
    void quitOutwaitsItsTimeoutsAndSaysWhy();
    void nowEndsTheCallInFlight_data();
    void nowEndsTheCallInFlight();
    void anUpgradeGetsPastAWorkerThatIsFrozen();
    void anUpgradedSupervisorStillEndsAfterItsLastClient();
    void anUnreadableEntryCostsOnlyItself();
    void aMistakeInARunningEntryKeepsItsLastGoodSettings();
    void doctorFailsWhenNoSupervisorCanStart();
};

namespace {

/// An entry `wiki`, whose tool `slow` answers when the test says so.
struct SlowWiki {
    SlowWiki()
    {
        server.tools["slow"] = [this](const Message& call, loopback::Exchange& exchange) {
            answer = [this, call, open = QPointer(&exchange)] {
                QVERIFY(open);
                server.tools["echo"](call, *open);
            };
        };
        world.run({"add", "wiki", server.url()});
    }

    [[nodiscard]] bool attach(const QString& program = builtProgram("bridgekeeper"))
    {
        client = new McpClient(world.startProgram(program, {"connect", "wiki"}));
        return client->handshake() && client->echo("ready") == "ready";
    }

    [[nodiscard]] bool startSlowCall()
    {
        if (!attach())
            return false;
        slow = client->startCall("slow", R"({"text":"done"})"_json);
        return eventually([this] { return answer != nullptr; });
    }

    /// Copies the program into a folder of its own, and points the link `current` at that.
    [[nodiscard]] bool release(const QString& version) const
    {
        QFile::remove(world.pathOf("current"));
        return QDir().mkpath(world.pathOf(version))
               && QFile::copy(builtProgram("bridgekeeper"), world.pathOf(version + "/bridgekeeper"))
               && QFile::link(version, world.pathOf("current"));
    }

    [[nodiscard]] bool isFinishingCalls()
    {
        return eventually([this] { return world.entry("wiki").isFinishingCalls; });
    }

    qint64 worker() { return world.entry("wiki").pid.value_or(0); }

    MockServer server;
    World world;
    McpClient* client = nullptr;
    Json slow;
    std::function<void()> answer;
};

bool runsFrom(qint64 pid, const QString& folder)
{
    return QFile::symLinkTarget(QString("/proc/%1/exe").arg(pid)).endsWith('/' + folder + "/bridgekeeper");
}

const Suite<LifecycleTest> lifecycleSuite;

} // namespace

void LifecycleTest::aNewPolicyRestartsNothingAndANewTargetDoes()
{
    SlowWiki f;
    QVERIFY(f.startSlowCall());
    const qint64 worker = f.worker();

    QCOMPARE(f.world.run({"set", "wiki", "--ignore-tool", "echo", "--max-wait", "20s"}).code, 0);
    QVERIFY(eventually([&] { return f.client->echo("shown") != "shown"; }));
    f.answer();
    QCOMPARE(textOf(f.client->replyTo(f.slow)), "done");
    QCOMPARE(f.world.run({"set", "wiki", "--show-tool", "echo"}).code, 0);
    QVERIFY(eventually([&] { return f.client->echo("shown") == "shown"; }));
    QCOMPARE(f.worker(), worker);

    QCOMPARE(f.world.run({"set", "wiki", "--header", "X-Team: blue"}).code, 0);
    QVERIFY(goesAway(worker));
    QCOMPARE(f.client->echo("after"), "after");
}

void LifecycleTest::anOrderWaitsForTheCallInFlight_data()
{
    QTest::addColumn<QStringList>("command");
    QTest::newRow("restart") << QStringList{"restart", "wiki"};
    QTest::newRow("disable") << QStringList{"disable", "wiki"};
    QTest::newRow("set") << QStringList{"set", "wiki", "--header", "X-Team: blue"};
    QTest::newRow("take over") << QStringList{"supervise", "--take-over"};
}

void LifecycleTest::anOrderWaitsForTheCallInFlight()
{
    QFETCH(QStringList, command);
    SlowWiki f;
    QVERIFY(f.startSlowCall());
    const qint64 worker = f.worker();

    f.world.start(command);
    QVERIFY(f.isFinishingCalls());
    f.answer();
    QCOMPARE(textOf(f.client->replyTo(f.slow)), "done");
    QVERIFY(goesAway(worker));
    QCOMPARE(f.server.callsOf("slow").size(), 1U);
}

void LifecycleTest::quitOutwaitsItsTimeoutsAndSaysWhy()
{
    SlowWiki f;
    QVERIFY(f.startSlowCall());
    QProcess& quit = f.world.start({"quit"});
    // Longer than a silent worker, or a Supervisor with no calls, is given.
    QTest::qWait(14'000);
    QCOMPARE(quit.state(), QProcess::Running);

    f.answer();
    QCOMPARE(textOf(f.client->replyTo(f.slow)), "done");
    const Outcome outcome = outcomeOf(quit);
    QCOMPARE(outcome.code, 0);
    QCOMPARE(outcome.out.count("Waiting for the calls in flight to wiki"), 1);
}

void LifecycleTest::nowEndsTheCallInFlight_data()
{
    QTest::addColumn<QStringList>("command");
    QTest::addColumn<bool>("isWaitingAlready");
    for (const bool isWaiting : {false, true}) {
        QTest::addRow("restart %d", isWaiting) << QStringList{"restart", "wiki"} << isWaiting;
        QTest::addRow("quit %d", isWaiting) << QStringList{"quit"} << isWaiting;
    }
}

void LifecycleTest::nowEndsTheCallInFlight()
{
    QFETCH(QStringList, command);
    QFETCH(bool, isWaitingAlready);
    SlowWiki f;
    QVERIFY(f.startSlowCall());
    const qint64 worker = f.worker();
    if (isWaitingAlready) {
        f.world.start(command);
        QVERIFY(f.isFinishingCalls());
    }

    QCOMPARE(f.world.run(command << "--now").code, 0);
    VERIFY_CONTAINS(textOf(f.client->replyTo(f.slow)), "may");
    QVERIFY(goesAway(worker));
    QCOMPARE(f.client->echo("after"), "after");
    QCOMPARE(f.server.callsOf("slow").size(), 1U);
}

void LifecycleTest::anUpgradeGetsPastAWorkerThatIsFrozen()
{
    SlowWiki f;
    QCOMPARE(f.world.run({"add", "frozen", f.server.url()}).code, 0);
    QVERIFY(f.release("1") && f.attach(f.world.pathOf("current/bridgekeeper")));
    QVERIFY(f.world.reaches("frozen", State::Connected));
    const qint64 supervisor = f.world.status().supervisorPid;
    const qint64 frozen = f.world.entry("frozen").pid.value_or(0);
    QVERIFY(frozen > 0 && ::kill(static_cast<pid_t>(frozen), SIGSTOP) == 0);

    QVERIFY(f.release("2"));
    QTRY_VERIFY_WITH_TIMEOUT(runsFrom(supervisor, "2"), 30'000);
    QVERIFY(goesAway(frozen));
    QCOMPARE(f.client->echo("after"), "after");
}

void LifecycleTest::anUpgradedSupervisorStillEndsAfterItsLastClient()
{
    SlowWiki f;
    QCOMPARE(f.world.run({"eject"}).code, 0);
    QVERIFY(f.release("1") && f.attach(f.world.pathOf("current/bridgekeeper")));
    const qint64 supervisor = f.world.status().supervisorPid;
    QVERIFY(f.release("2") && QDir(f.world.pathOf("1")).removeRecursively());
    QVERIFY(eventually([&] { return runsFrom(supervisor, "2") && f.world.entry("wiki").clients == 1; }));
    QCOMPARE(f.client->echo("after"), "after");
    const qint64 worker = f.worker();

    f.client->process().closeWriteChannel();
    QVERIFY(goesAway(supervisor) && goesAway(worker));
}

void LifecycleTest::anUnreadableEntryCostsOnlyItself()
{
    SlowWiki f;
    QCOMPARE(f.world.run({"add", "later", "--", "sh"}).code, 0);
    QCOMPARE(f.world.run({"install", "later", "--client", "cursor"}).code, 0);
    const QByteArray config = f.world.read(".cursor/mcp.json");
    f.world.write(settingsPath, f.world.read(settingsPath).replace(R"("command")", R"("plugin")"));
    const auto saved = [&f] { return QJsonDocument::fromJson(f.world.read(settingsPath))["entries"].toArray().at(1); };
    const QJsonValue later = saved();

    QVERIFY(f.attach());
    QCOMPARE(f.world.entry("later").health.state, State::Failed);
    for (const char* command : {"status", "doctor"})
        VERIFY_CONTAINS(f.world.run({command}).out, "cannot read 'later'");
    QCOMPARE(f.world.run({"add", "later", "--", "sh"}).code, 1);
    QCOMPARE(f.world.run({"add", "third", "--", "sh"}).code, 0);
    QCOMPARE(saved(), later);
    VERIFY_CONTAINS(f.world.run({"eject"}).err, "cannot read 'later'");
    QCOMPARE(f.world.read(".cursor/mcp.json"), config);
}

void LifecycleTest::aMistakeInARunningEntryKeepsItsLastGoodSettings()
{
    SlowWiki f;
    QVERIFY(f.attach());
    const QByteArray settings = f.world.read(settingsPath);
    f.world.write(settingsPath, QByteArray(settings).replace("true", R"("yes")"));
    QVERIFY(f.world.reaches("wiki", State::Failed));
    QCOMPARE(f.client->echo("served"), "served");

    const qint64 worker = f.worker();
    killProcess(f.world.status().supervisorPid);
    QVERIFY(goesAway(worker));
    QCOMPARE(f.client->echo("by a successor"), "by a successor");
    f.world.write(settingsPath, settings);
    QVERIFY(f.world.reaches("wiki", State::Connected));
}

void LifecycleTest::doctorFailsWhenNoSupervisorCanStart()
{
    World world;
    world.write(".local/state/bridgekeeper/run", "");
    const Outcome outcome = world.run({"doctor"});
    QCOMPARE(outcome.code, 1);
    VERIFY_CONTAINS(outcome.out, "Supervisor: none can start");
}

} // namespace bk::test

#include "LifecycleTest.moc"
