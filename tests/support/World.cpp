#include "tests/support/World.h"

#include "base/platform/Files.h"
#include "base/platform/Paths.h"
#include "tests/support/Suite.h"

#include <QJsonDocument>
#include <QTest>

#ifdef Q_OS_WIN
#include <windows.h>
#else
#include <csignal>
#endif

namespace bk::test {

Outcome outcomeOf(QProcess& process)
{
    const bool exited = eventually([&process] { return process.state() == QProcess::NotRunning; })
                        && process.error() != QProcess::FailedToStart && process.exitStatus() == QProcess::NormalExit;
    return {exited ? process.exitCode() : -1, QString::fromUtf8(process.readAllStandardOutput()),
            QString::fromUtf8(process.readAllStandardError())};
}

void killProcess(qint64 pid)
{
    // Zero and below would name whole groups of processes.
    QVERIFY(pid > 0);
#ifdef Q_OS_WIN
    const HANDLE process = ::OpenProcess(PROCESS_TERMINATE, FALSE, static_cast<DWORD>(pid));
    ::TerminateProcess(process, 1);
    ::CloseHandle(process);
#else
    ::kill(static_cast<pid_t>(pid), SIGKILL);
#endif
}

World::World()
{
    environment.insert(paths::userHomeVariable, home_.path());
    // Windows finds the programs' libraries on PATH.
    environment.insert("PATH", thisSystem == System::Windows ? qEnvironmentVariable("PATH") : "/usr/bin:/bin");
    environment.insert("BRIDGEKEEPER_NO_KEYCHAIN", "1");
}

World::~World()
{
    // Clients go first, since one could start another Supervisor.
    for (const auto& process : processes_) {
        process->disconnect();
        process->kill();
        process->waitForFinished();
    }
    if (const qint64 supervisor = status().supervisorPid; supervisor != 0 && run({"quit", "--now"}).code != 0)
        killProcess(supervisor);
}

void World::write(const QString& path, const QByteArray& bytes) const
{
    QVERIFY(writePrivateFile(pathOf(path), bytes));
}

QByteArray World::read(const QString& path) const
{
    return readFile(pathOf(path), maxMessageBytes).value_or(QByteArray());
}

QProcess& World::start(const QStringList& arguments)
{
    return startProgram(builtProgram("bridgekeeper"), arguments);
}

Outcome World::run(const QStringList& arguments)
{
    QProcess& process = start(arguments);
    process.closeWriteChannel();
    Outcome outcome = outcomeOf(process);
    // Its pipes would otherwise stay open for as long as the World lives.
    std::erase_if(processes_, [&process](const auto& owned) { return owned.get() == &process; });
    return outcome;
}

QProcess& World::startProgram(const QString& program, const QStringList& arguments)
{
    QProcess& process = *processes_.emplace_back(std::make_unique<QProcess>());
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(home_.path());
    process.start(program, arguments);
    process.waitForStarted();
    return process;
}

Status World::status()
{
    return Status::fromJson(QJsonDocument::fromJson(run({"status", "--json"}).out.toUtf8()).object());
}

EntryStatus World::entry(const QString& name)
{
    const std::vector<EntryStatus> entries = status().entries;
    const auto found = std::ranges::find(entries, name, &EntryStatus::name);
    return found == entries.end() ? EntryStatus() : *found;
}

bool World::reaches(const QString& name, State state)
{
    return eventually([&] {
        const EntryStatus now = entry(name);
        return now.name == name && now.health.state == state;
    });
}

} // namespace bk::test
