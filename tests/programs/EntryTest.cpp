// An entry's life under the Supervisor, as a client on `connect` feels it.
#include "base/platform/Program.h"
#include "tests/support/MockServer.h"
#include "tests/support/Processes.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"
#include "tests/support/World.h"

#include <QTest>

namespace bk::test {

class EntryTest : public QObject {
    Q_OBJECT
private slots:
    void connectStartsASupervisorThatReportsIt();
    void statusShowsAnOutageAndItsBuffer();
    void twoClientsGetTheirOwnReplies();
    void anEntryAddedLaterStartsAtOnce();
    void aSwitchedOffEntryRefusesCallsUntilItIsOnAgain();
    void aChangedHeaderReachesALiveClient();
    void theClientOutlivesARestartedWorker();
    void theClientOutlivesAKilledWorker();
    void aCallThatDiesWithItsWorkerIsNotRepeated();
    void aKilledSupervisorLeavesNoWorkerAndIsReplaced();
    void removeEndsTheWorkerAndRefusesCalls();
    void quitEndsEverythingUntilTheNextCall();
};

namespace {

/// The entry `docs`, and the server behind it.
struct Docs {
    /// Adds the entry, attaches a client and makes a call.
    [[nodiscard]] bool attach(const QString& retryInterval = "20ms")
    {
        if (world.run({"add", "docs", server.url(), "--initial-retry-interval", retryInterval}).code != 0)
            return false;
        client = &world.client({"connect", "docs"});
        return client->handshake() && client->echo("first") == "first" && world.reaches("docs", State::Connected);
    }

    qint64 worker() { return world.entry("docs").pid.value_or(0); }

    MockServer server;
    World world;
    McpClient* client = nullptr;
};

} // namespace

void EntryTest::connectStartsASupervisorThatReportsIt()
{
    Docs f;
    QCOMPARE(f.world.run({"status"}).code, 3);
    QVERIFY(f.attach());

    QVERIFY(eventually([&] { return f.world.entry("docs").clients == 1; }));
    QVERIFY(program::isRunning(f.worker()));
    const Outcome status = f.world.run({"status"});
    QCOMPARE(status.code, 0);
    QVERIFY2(status.out.contains("docs") && status.out.contains("connected"), qPrintable(status.out));

    f.client->process().closeWriteChannel();
    QCOMPARE(outcomeOf(f.client->process()).code, 0);
    QVERIFY(eventually([&] { return f.world.entry("docs").clients == 0; }));
}

void EntryTest::statusShowsAnOutageAndItsBuffer()
{
    Docs f;
    QVERIFY(f.attach("1h"));

    f.server.stop();
    f.client->startEcho("one");
    const Json last = f.client->startEcho("two");
    Health health;
    QVERIFY(eventually([&] {
        health = f.world.entry("docs").health;
        return health.buffered == 2 && health.retryAt;
    }));
    QCOMPARE(health.state, State::Reconnecting);
    QVERIFY(!health.lastError.isEmpty());

    f.server.start();
    QCOMPARE(f.world.run({"retry", "docs"}).code, 0);
    QCOMPARE(textOf(f.client->replyTo(last)), "two");
    QVERIFY(f.world.reaches("docs", State::Connected));
}

void EntryTest::twoClientsGetTheirOwnReplies()
{
    Docs f;
    QVERIFY(f.attach());
    McpClient& other = f.world.client({"connect", "docs"});
    QVERIFY(other.handshake());
    QCOMPARE(other.echo("first"), "first");

    const Json id = f.client->startEcho("mine");
    QCOMPARE(other.startEcho("yours").bytes(), id.bytes());
    QCOMPARE(textOf(f.client->replyTo(id)), "mine");
    QCOMPARE(textOf(other.replyTo(id)), "yours");
    QVERIFY(eventually([&] { return f.world.entry("docs").clients == 2; }));
}

void EntryTest::anEntryAddedLaterStartsAtOnce()
{
    Docs f;
    QVERIFY(f.attach());
    const qint64 worker = f.worker();

    QCOMPARE(f.world.run({"add", "wiki", f.server.url()}).code, 0);
    QVERIFY(f.world.reaches("wiki", State::Connected));
    QCOMPARE(f.worker(), worker);
}

void EntryTest::aSwitchedOffEntryRefusesCallsUntilItIsOnAgain()
{
    Docs f;
    QVERIFY(f.attach());
    const qint64 worker = f.worker();

    QCOMPARE(f.world.run({"disable", "docs"}).code, 0);
    QVERIFY(f.world.reaches("docs", State::Off));
    QVERIFY(goesAway(worker));
    const Message refusal = f.client->replyTo(f.client->startEcho("while off"));
    QVERIFY(isToolError(refusal));
    VERIFY_CONTAINS(textOf(refusal), "off");

    QCOMPARE(f.world.run({"enable", "docs"}).code, 0);
    QVERIFY(f.world.reaches("docs", State::Connected));
    QCOMPARE(f.client->echo("on again"), "on again");
    QCOMPARE(f.server.echoed(), (QStringList{"first", "on again"}));
}

void EntryTest::aChangedHeaderReachesALiveClient()
{
    Docs f;
    QVERIFY(f.attach());

    QCOMPARE(f.world.run({"set", "docs", "--header", "X-Key: open-sesame"}).code, 0);
    QVERIFY(eventually([&] { return f.server.receipts().back().headers.contains("x-key"); }));
    QCOMPARE(f.client->echo("second"), "second");
    QCOMPARE(f.server.callsOf("echo").back().headers.value("x-key"), "open-sesame");
    QVERIFY(!f.world.run({"status", "--json"}).out.contains("open-sesame"));
    QVERIFY(!f.world.run({"logs", "docs"}).out.contains("open-sesame"));
}

void EntryTest::theClientOutlivesARestartedWorker()
{
    Docs f;
    QVERIFY(f.attach());
    const qint64 worker = f.worker();

    QCOMPARE(f.world.run({"restart", "docs"}).code, 0);
    QVERIFY(goesAway(worker));
    QCOMPARE(f.client->echo("second"), "second");
}

void EntryTest::theClientOutlivesAKilledWorker()
{
    Docs f;
    QVERIFY(f.attach());

    killProcess(f.worker());
    QVERIFY(eventually([&] { return f.world.entry("docs").restarts == 1; }));
    QCOMPARE(f.client->echo("second"), "second");
}

void EntryTest::aCallThatDiesWithItsWorkerIsNotRepeated()
{
    Docs f;
    f.server.tools["charge"] = [](const Message&, loopback::Exchange&) {};
    QVERIFY(f.attach());
    const Json id = f.client->startCall("charge");
    QVERIFY(eventually([&] { return !f.server.callsOf("charge").empty(); }));

    killProcess(f.worker());
    const QString error = textOf(f.client->replyTo(id));
    VERIFY_CONTAINS(error, "may have run");
    QCOMPARE(f.client->echo("second"), "second");
    QCOMPARE(f.server.callsOf("charge").size(), 1U);
}

void EntryTest::aKilledSupervisorLeavesNoWorkerAndIsReplaced()
{
    Docs f;
    QVERIFY(f.attach());
    const qint64 worker = f.worker();

    killProcess(f.world.status().supervisorPid);
    QVERIFY(goesAway(worker));
    QCOMPARE(f.client->echo("second"), "second");
}

void EntryTest::removeEndsTheWorkerAndRefusesCalls()
{
    Docs f;
    QVERIFY(f.attach());
    const qint64 worker = f.worker();

    QCOMPARE(f.world.run({"remove", "docs"}).code, 0);
    QVERIFY(goesAway(worker));
    QVERIFY(eventually([&] { return f.world.status().entries.empty(); }));
    QVERIFY(isToolError(f.client->replyTo(f.client->startEcho("second"))));
}

void EntryTest::quitEndsEverythingUntilTheNextCall()
{
    Docs f;
    QVERIFY(f.attach());
    const qint64 worker = f.worker();
    const qint64 supervisor = f.world.status().supervisorPid;

    QCOMPARE(f.world.run({"quit"}).code, 0);
    QVERIFY(!program::isRunning(worker));
    QVERIFY(!program::isRunning(supervisor));
    QCOMPARE(f.world.run({"status"}).code, 3);
    QCOMPARE(f.client->echo("second"), "second");
}

const Suite<EntryTest> entrySuite;

} // namespace bk::test

#include "EntryTest.moc"
