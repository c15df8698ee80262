// What each system supplies in its own way, tried with nothing that only one of them has.
#include "base/platform/Bytes.h"
#include "base/platform/LocalSocket.h"
#include "base/platform/Paths.h"
#include "tests/programs/Local.h"
#include "tests/support/Processes.h"

namespace bk::test {

class SystemTest : public QObject {
    Q_OBJECT
private slots:
    void aReaderThatPausesHoldsTheWriterBackAndLosesNothing();
    void aSocketThatWasGivenUpCanBeTakenOver();
    void aLockHasOneHolderAtATime();
    void aReplacedFileHasANewIdentity();
    void aNamelessFileCanBeMappedAndLeavesNothing();
    void aScriptsArgumentsArriveAsText();
    void aCrashedServerIsReplaced();
    void whatAServerStartedEndsWithAKilledOwner();
    void aKilledWorkerIsReplacedAndQuitEndsIt();
};

namespace {

/// Both ends of a local socket.
struct SocketPair {
    SocketPair()
    {
        listener = LocalListener::listen(path, [this](std::unique_ptr<Stream> peer) { far = std::move(peer); }).value();
        near = connectLocal(path).value();
        QVERIFY(eventually([this] { return far != nullptr; }));
    }

    ScratchHome home;
    QString path = home.path("run/test.sock");
    std::unique_ptr<LocalListener> listener;
    std::unique_ptr<Stream> near;
    std::unique_ptr<Stream> far;
};

void collect(Stream& stream, QByteArray& all)
{
    QObject::connect(&stream, &Stream::received, [&all](std::string_view bytes) { all.append(bytes); });
}

/// Puts a script named `server` on the World's PATH, in a folder with an awkward name.
void installServerScript(World& world)
{
    const QString folder = "a & b (é)";
    const QByteArray server = QDir::toNativeSeparators(scriptedServer()).toUtf8();
    if (thisSystem == System::Windows)
        world.write(folder + "/server.cmd", "@\"" + server + "\" %*\r\n");
    else
        writeScript(world, folder + "/server", "#!/bin/sh\nexec '" + server + "' \"$@\"\n");
    world.environment.insert("PATH", world.pathOf(folder) + QDir::listSeparator() + world.environment.value("PATH"));
}

const Suite<SystemTest> systemSuite;

} // namespace

void SystemTest::aReaderThatPausesHoldsTheWriterBackAndLosesNothing()
{
    SocketPair pair;
    QByteArray arrived;
    collect(*pair.far, arrived);
    pair.far->setReading(false);
    const QByteArray line = QByteArray("0123456789\r\x1a").repeated(400'000);
    pair.near->writeLine(line, viewOf(line));
    QCoreApplication::processEvents();
    QVERIFY(pair.near->isCongested());
    QVERIFY(pair.near->bytesWritten() < line.size() / 4);

    pair.far->readAvailable();
    QVERIFY(!arrived.isEmpty());
    pair.far->setReading(true);
    QVERIFY(eventually([&pair] { return !pair.near->isCongested(); }));
    bool hasEnded = false;
    connect(pair.far.get(), &Stream::inputEnded, [&hasEnded] { hasEnded = true; });
    pair.near.reset();
    QVERIFY(eventually([&hasEnded] { return hasEnded; }));
    QVERIFY(arrived == line + '\n');
}

void SystemTest::aSocketThatWasGivenUpCanBeTakenOver()
{
    SocketPair pair;
    pair.listener.reset();
    pair.far.reset();
    QVERIFY(!connectLocal(pair.path));
    int visits = 0;
    const auto successor = LocalListener::listen(pair.path, [&visits](const auto&) { ++visits; });
    QCOMPARE(errorOf(successor), "");
    QCOMPARE(errorOf(connectLocal(pair.path)), "");
    QVERIFY(eventually([&visits] { return visits == 1; }));
}

void SystemTest::aLockHasOneHolderAtATime()
{
    const ScratchHome home;
    const auto acquire = [&home] { return FileLock::acquire(home.path("run/a.lock")).value(); };
    auto held = acquire();
    QVERIFY(held && !acquire());
    held.reset();
    QVERIFY(acquire());
}

void SystemTest::aReplacedFileHasANewIdentity()
{
    const ScratchHome home;
    const QString path = home.path("dossier é/設定.json");
    QCOMPARE(fileIdentity(path), "");
    putFile(path, "one\n");
    const QByteArray first = fileIdentity(path);
    QCOMPARE(fileIdentity(path), first);
    putFile(path, "two\n");
    QCOMPARE(bytesOf(path), "two\n");
    QVERIFY(fileIdentity(path) != first);
}

void SystemTest::aNamelessFileCanBeMappedAndLeavesNothing()
{
    const ScratchHome home;
    auto file = openNamelessFile(paths::userHome());
    QVERIFY(file && file->write("a\nb") == 3 && file->flush());
    QCOMPARE(QByteArray(reinterpret_cast<const char*>(file->map(0, 3)), 3), "a\nb");
    file.reset();
    QVERIFY(QDir(paths::userHome()).isEmpty());
}

void SystemTest::aScriptsArgumentsArriveAsText()
{
    World world;
    installServerScript(world);
    const QStringList arguments{"two words", "",  "*",   "a&b|c",   "%PATH%",    "!PATH!",
                                "100%",      "^", "<(>", "né 日本", R"(C:\x y\)"};
    McpClient& client = world.client(QStringList{"wrap", "--", "server"} + arguments);
    QVERIFY(client.handshake());
    QCOMPARE(textOf(use(client, "arguments")).split('\n'), arguments);
}

void SystemTest::aCrashedServerIsReplaced()
{
    World world;
    McpClient& client = world.client({"wrap", "--", scriptedServer()});
    QVERIFY(client.handshake());
    const qint64 first = serverPid(client);
    VERIFY_CONTAINS(textOf(use(client, "crash", "out of ink")), "exited with code 3; its last output was: out of ink");
    QVERIFY(serverPid(client) != first);
    QCOMPARE(world.read("calls").count("crash"), 1);
}

void SystemTest::whatAServerStartedEndsWithAKilledOwner()
{
    World world;
    QProcess& owner = world.start({"wrap", "--", scriptedServer()});
    McpClient& client = *new McpClient(owner);
    QVERIFY(client.handshake());
    const qint64 server = serverPid(client);
    const qint64 helper = textOf(use(client, "helper")).toLongLong();
    QVERIFY(program::isRunning(helper));
    owner.kill();
    QVERIFY(goesAway(server));
    QVERIFY(goesAway(helper));
}

void SystemTest::aKilledWorkerIsReplacedAndQuitEndsIt()
{
    World world;
    QCOMPARE(world.run({"add", "notes", "--shared", "--", scriptedServer()}).code, 0);
    McpClient& client = world.client({"connect", "notes"});
    QVERIFY(client.handshake());
    const qint64 first = serverPid(client);
    killProcess(world.entry("notes").pid.value_or(0));
    QVERIFY(goesAway(first));
    const qint64 second = serverPid(client);
    const qint64 worker = world.entry("notes").pid.value_or(0);
    QCOMPARE(world.run({"quit"}).code, 0);
    QVERIFY(!program::isRunning(worker));
    QVERIFY(goesAway(second));
}

} // namespace bk::test

#include "SystemTest.moc"
