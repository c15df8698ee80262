// Entries with --shared: one server process in the worker, behind every client's `connect`.
#include "tests/programs/Local.h"
#include "tests/support/Processes.h"

namespace bk::test {

class SharedTest : public QObject {
    Q_OBJECT
private slots:
    void fiveClientsUseOneProcessThroughACrash();
    void theProcessIsKeptBetweenClientsAndHasTheEntrysSettings();
    void aLazyProcessEndsWithItsLastClient();
    void anIdleProcessIsStoppedAndTheNextCallStartsAnother();
};

namespace {

/// Adds the entry `notes`, whose server puts a line in the file `starts` each time.
[[nodiscard]] bool addShared(World& world, const QStringList& flags = {})
{
    return world.run(QStringList{"add", "notes", "--shared"} + flags + serverAfter("echo $$ >> \"$HOME/starts\"")).code
           == 0;
}

} // namespace

void SharedTest::fiveClientsUseOneProcessThroughACrash()
{
    World world;
    QVERIFY(addShared(world));
    std::vector<McpClient*> clients;
    for (int n = 0; n < 5; ++n) {
        clients.push_back(&world.client({"connect", "notes"}));
        QVERIFY(clients.back()->handshake());
        QCOMPARE(serverPid(*clients.back()), pidIn(world, "starts"));
    }
    std::vector<Json> ids;
    ids.reserve(clients.size());
    for (size_t n = 0; n < clients.size(); ++n)
        ids.push_back(clients[n]->startEcho(QString::number(n)));
    for (size_t n = 0; n < clients.size(); ++n)
        QCOMPARE(textOf(clients[n]->replyTo(ids[n])), QString::number(n));

    VERIFY_CONTAINS(textOf(use(*clients.front(), "crash", "out of ink")), "out of ink");
    for (McpClient* client : clients) {
        QCOMPARE(use(*client, "echo", "with a note").result()["content"].elements().size(), 2);
        QCOMPARE(use(*client, "echo", "without").result()["content"].elements().size(), 1);
    }
    QCOMPARE(world.read("starts").count('\n'), 2);
    QCOMPARE(world.read("calls").count("crash"), 1);
}

void SharedTest::theProcessIsKeptBetweenClientsAndHasTheEntrysSettings()
{
    World world;
    world.write("work/file", "");
    QVERIFY(addShared(world, {"--env", "COLOUR=green", "--cwd", world.pathOf("work")}));
    world.start({"supervise"});
    const qint64 pid = pidIn(world, "starts");
    for (int n = 0; n < 2; ++n) {
        McpClient& client = world.client({"connect", "notes"});
        QVERIFY(client.handshake());
        QCOMPARE(serverPid(client), pid);
        QCOMPARE(textOf(use(client, "variable", "COLOUR")), "green");
        QVERIFY(textOf(use(client, "folder")).endsWith("/work"));
        use(client, "complain", "low on ink");
        client.process().closeWriteChannel();
        QCOMPARE(outcomeOf(client.process()).code, 0);
        QVERIFY(eventually([&] { return world.entry("notes").clients == 0; }));
    }
    VERIFY_CONTAINS(world.run({"logs", "notes"}).out, "low on ink");
    QCOMPARE(world.run({"quit"}).code, 0);
    QVERIFY(goesAway(pid));
}

void SharedTest::aLazyProcessEndsWithItsLastClient()
{
    World world;
    QVERIFY(addShared(world, {"--lazy"}));
    McpClient& client = world.client({"connect", "notes"});
    QVERIFY(client.handshake());
    const qint64 pid = serverPid(client);
    client.process().closeWriteChannel();
    QVERIFY(goesAway(pid));
    QVERIFY(world.reaches("notes", State::Idle));
    QCOMPARE(world.read("starts").count('\n'), 1);
}

void SharedTest::anIdleProcessIsStoppedAndTheNextCallStartsAnother()
{
    World world;
    QVERIFY(addShared(world, {"--idle-stop", "200ms"}));
    McpClient& first = world.client({"connect", "notes"});
    McpClient& second = world.client({"connect", "notes"});
    QVERIFY(first.handshake() && second.handshake());
    QCOMPARE(first.echo("before"), "before");
    QVERIFY(goesAway(serverPid(second)));
    QVERIFY(eventually([&] { return processesOf(world, scriptedServer().toUtf8()).isEmpty(); }));
    QVERIFY(world.reaches("notes", State::Idle));

    for (McpClient* client : {&first, &second}) {
        const std::vector<Json> blocks = use(*client, "echo", "after").result()["content"].elements();
        QCOMPARE(blocks.size(), 2U);
        QCOMPARE(blocks.front()["text"].toText(), "after");
        VERIFY_CONTAINS(blocks.back()["text"].toText(), "is gone");
    }
    QCOMPARE(world.entry("notes").restarts, 0);
}

const Suite<SharedTest> sharedSuite;

} // namespace bk::test

#include "SharedTest.moc"
