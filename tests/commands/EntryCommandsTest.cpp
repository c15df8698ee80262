// The commands that manage entries, run as the real program, with this process in the Supervisor's place.
#include "base/ipc/Control.h"
#include "base/platform/LocalSocket.h"
#include "base/platform/Paths.h"
#include "base/settings/Settings.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"
#include "tests/support/World.h"

#include <QTest>

namespace bk::test {

class EntryCommandsTest : public QObject {
    Q_OBJECT
private slots:
    void init();
    void cleanup();

    void changesSettingsWithNoSupervisor();
    void wrongUsageExitsTwoAndOtherFailuresOne();
    void warnsOfAnUnsetVariable();
    void removeLeavesNoClientEntryAndNoLog();
    void tellsARunningSupervisor();
    void aSilentSupervisorCannotHangAChange();
    void statusPrintsATableOrJson();
    void statusWatchesUntilTheSupervisorEnds();
    void quitWaitsForTheProcessToEnd();
    void logsFollowARotation();

private:
    int exitOf(const QStringList& arguments) { return world_->run(arguments).code; }

    std::unique_ptr<ScratchHome> home_;
    std::unique_ptr<World> world_;
};

namespace {

using control::Verb;

/// Adds what the process prints to `output`, until that holds `part`.
bool prints(QProcess& process, QByteArray& output, const char* part)
{
    return eventually([&] { return output.append(process.readAllStandardOutput()).contains(part); });
}

struct FakeSupervisor {
    Status status{.supervisorPid = QCoreApplication::applicationPid()};
    std::optional<control::Done> answer = control::Done();
    std::vector<std::pair<Verb, QString>> orders;
    std::unique_ptr<control::Channel> channel;
    Result<std::unique_ptr<LocalListener>> listener =
        LocalListener::listen(paths::controlSocket(), std::bind_front(&FakeSupervisor::accept, this));

    void accept(std::unique_ptr<Stream> stream)
    {
        channel = std::make_unique<control::Channel>(std::move(stream), control::Hello{control::Role::Supervisor});
        channel->send(status);
        QObject::connect(channel.get(), &control::Channel::received, [this](const control::Packet& packet) {
            if (const auto* order = std::get_if<control::Order>(&packet)) {
                orders.emplace_back(order->verb, order->entry);
                if (answer)
                    channel->send(*answer);
            }
        });
    }
};

} // namespace

void EntryCommandsTest::init()
{
    home_ = std::make_unique<ScratchHome>();
    world_ = std::make_unique<World>();
    world_->environment.insert("HOME", qEnvironmentVariable("HOME"));
    QCOMPARE(exitOf({"add", "docs", "http://localhost/mcp?key=secret", "--max-wait", "9s", "--header", "A: 1"}), 0);
}

void EntryCommandsTest::cleanup()
{
    world_.reset();
    home_.reset();
}

void EntryCommandsTest::changesSettingsWithNoSupervisor()
{
    QCOMPARE(exitOf({"set", "docs", "--header", "B: 2", "--unset", "header", "--unset", "max-wait"}), 0);
    QVERIFY(loadEntry("docs").value().options == Options{.headers = {"B: 2"}});
    QCOMPARE(exitOf({"disable", "docs"}), 0);
    QVERIFY(!loadEntry("docs").value().enabled);
    QCOMPARE(exitOf({"add", "files", "--", "./server", "--help"}), 0);
    QCOMPARE(loadEntry("files").value().command, (QStringList{world_->pathOf("server"), "--help"}));
    QCOMPARE(exitOf({"restart", "docs"}), 0);
    QCOMPARE(exitOf({"quit"}), 0);
    QCOMPARE(exitOf({"status"}), 3);
}

void EntryCommandsTest::wrongUsageExitsTwoAndOtherFailuresOne()
{
    const QByteArray before = bytesOf(paths::settingsFile());
    for (const auto& [line, code, words] : {std::tuple("add new ftp://host", 2, "'ftp://host'"),
                                            {"add new", 2, "either a URL or a command"},
                                            {"add new https://host -- server", 2, "either a URL or a command"},
                                            {"add new --transport sse -- server", 2, "--transport"},
                                            {"set docs --max-wait 5", 2, "--max-wait '5'"},
                                            {"set docs --unset colour", 2, "--unset 'colour'"},
                                            {"set docs", 2, "give a flag"},
                                            {"install docs --client vim", 2, "--client 'vim'"},
                                            {"add docs https://host", 1, "exists already"},
                                            {"set doc --max-wait 5s", 1, "no entry named 'doc'"},
                                            {"retry doc", 1, "no entry named 'doc'"},
                                            {"logs doc", 1, "no entry named 'doc'"},
                                            {"install doc --client claude-desktop", 1, "no entry named 'doc'"}}) {
        const Outcome command = world_->run(QString(line).split(' '));
        QCOMPARE(command.code, code);
        VERIFY_CONTAINS(command.err, words);
    }
    QCOMPARE(bytesOf(paths::settingsFile()), before);
}

void EntryCommandsTest::warnsOfAnUnsetVariable()
{
    const Outcome add = world_->run({"add", "wiki", "https://host", "--header", "A: ${BK_UNSET}"});
    QCOMPARE(add.code, 0);
    VERIFY_CONTAINS(add.err, "BK_UNSET is not set");
    QVERIFY(loadEntry("wiki"));
}

void EntryCommandsTest::removeLeavesNoClientEntryAndNoLog()
{
    const QString config = home_->path(".config/Claude/claude_desktop_config.json");
    putFile(config, "{ }");
    putFile(paths::logFile("docs"), "a line\n");
    QCOMPARE(exitOf({"install", "docs", "--client", "claude-desktop"}), 0);
    VERIFY_CONTAINS(bytesOf(config), "connect");
    QCOMPARE(exitOf({"remove", "docs"}), 0);
    QCOMPARE(bytesOf(config), "{ }");
    QVERIFY(!QFile::exists(paths::logFile("docs")));
    QVERIFY(!loadEntry("docs"));
}

void EntryCommandsTest::tellsARunningSupervisor()
{
    FakeSupervisor supervisor;
    for (const char* command : {"enable", "restart", "retry"})
        QCOMPARE(exitOf({command, "docs"}), 0);
    QVERIFY(
        (supervisor.orders
         == std::vector<std::pair<Verb, QString>>{{Verb::Reload, ""}, {Verb::Restart, "docs"}, {Verb::Retry, "docs"}}));

    supervisor.answer = {"it is switched off"};
    const Outcome retry = world_->run({"retry", "docs"});
    QCOMPARE(retry.code, 1);
    VERIFY_CONTAINS(retry.err, "it is switched off");
}

void EntryCommandsTest::aSilentSupervisorCannotHangAChange()
{
    FakeSupervisor supervisor{.answer = std::nullopt};
    const Outcome disable = world_->run({"disable", "docs"});
    QCOMPARE(disable.code, 0);
    VERIFY_CONTAINS(disable.err, "the change is saved, but the Supervisor did not answer");
}

void EntryCommandsTest::statusPrintsATableOrJson()
{
    FakeSupervisor supervisor;
    supervisor.status.entries = {{{.health = {.state = State::Reconnecting,
                                              .buffered = 4,
                                              .lastError = "refused",
                                              .errorCode = ErrorCode::ConnectionRefused},
                                   .pid = 77},
                                  "docs",
                                  "here"},
                                 {{.health = {.state = State::Off}}, "long name", "there"}};
    const Outcome table = world_->run({"status"});
    QCOMPARE(table.code, 0);
    QCOMPARE(table.out, "NAME       STATE                     CLIENTS  PID  RESTARTS  MEMORY  SERVER\n"
                        "docs       reconnecting, 4 buffered  0        77   0         -       here\n"
                        "long name  off                       0        -    0         -       there\n"
                        "\n"
                        "docs: refused\n"
                        "  Nothing listens there. Start the server, or have Bridgekeeper keep it alive: "
                        "`bridgekeeper set docs --launch COMMAND`\n");
    QVERIFY(world_->status() == supervisor.status);
}

void EntryCommandsTest::statusWatchesUntilTheSupervisorEnds()
{
    FakeSupervisor supervisor;
    QProcess& watch = world_->start({"status", "--watch"});
    QByteArray output;
    QVERIFY(prints(watch, output, "no entries"));
    supervisor.status.entries = {{{}, "wiki"}};
    supervisor.channel->send(supervisor.status);
    QVERIFY(prints(watch, output, "wiki"));
    supervisor.channel->send(control::Order{Verb::Quit});
    supervisor.channel.reset();
    QCOMPARE(outcomeOf(watch).code, 3);
}

void EntryCommandsTest::quitWaitsForTheProcessToEnd()
{
    QProcess& process = world_->start({"logs", "docs", "--follow"});
    FakeSupervisor supervisor{.status = {.supervisorPid = process.processId()}};
    QProcess& quit = world_->start({"quit"});
    QVERIFY(eventually([&supervisor] { return !supervisor.orders.empty(); }));
    QCOMPARE(supervisor.orders.front().first, Verb::Quit);
    supervisor.channel.reset();
    QVERIFY(!quit.waitForFinished(100));
    process.kill();
    QCOMPARE(outcomeOf(quit).code, 0);
}

void EntryCommandsTest::logsFollowARotation()
{
    const QString path = paths::logFile("docs");
    putFile(path + ".1", "older\n");
    putFile(path, "before \x1b[2J rotation\n");
    QProcess& logs = world_->start({"logs", "docs", "-f"});
    QByteArray output;
    QVERIFY(prints(logs, output, "rotation"));

    QFile log(path);
    QVERIFY(log.open(QIODevice::Append) && log.write("last\n") > 0);
    QVERIFY(QFile::remove(path + ".1") && log.rename(path + ".1"));
    putFile(path, "after\n");
    QVERIFY(prints(logs, output, "after"));
    QCOMPARE(output, "older\nbefore ␛[2J rotation\nlast\nafter\n");
}

const Suite<EntryCommandsTest> entryCommandsSuite;

} // namespace bk::test

#include "EntryCommandsTest.moc"
