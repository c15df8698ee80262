// A user's machine in small: a scratch HOME and a bare environment in which the built programs run.
// It ends all that was started in it, a detached Supervisor too.
#pragma once

#include "base/ipc/Status.h"
#include "tests/support/McpClient.h"
#include "tests/support/Waiting.h"

#include <QTemporaryDir>

namespace bk::test {

/// Relative to HOME, on Linux.
inline const QString settingsPath = ".config/bridgekeeper/settings.json";
inline const QString desktopConfig = ".config/Claude/claude_desktop_config.json";

struct Outcome {
    /// -1 for a program that crashed or did not end.
    int code = -1;
    QString out;
    QString err;
};

/// Waits for the process to end.
Outcome outcomeOf(QProcess& process);
/// Sends SIGKILL.
void killProcess(qint64 pid);

class World {
public:
    World();
    ~World();
    Q_DISABLE_COPY_MOVE(World)

    /// `path` is relative to HOME.
    QString pathOf(const QString& path) const { return home_.filePath(path); }
    void write(const QString& path, const QByteArray& bytes) const;
    QByteArray read(const QString& path) const;

    /// These three run `bridgekeeper`. run() gives it no input and waits for its end.
    QProcess& start(const QStringList& arguments);
    Outcome run(const QStringList& arguments);
    McpClient& client(const QStringList& arguments) { return *new McpClient(start(arguments)); }
    QProcess& startProgram(const QString& program, const QStringList& arguments);

    /// From `status --json`. Empty when no Supervisor runs.
    Status status();
    /// Has no name when the Supervisor knows no such entry.
    EntryStatus entry(const QString& name);
    [[nodiscard]] bool reaches(const QString& name, State state);

    /// For the programs that start from now on.
    QProcessEnvironment environment;

private:
    QTemporaryDir home_;
    std::vector<std::unique_ptr<QProcess>> processes_;
};

} // namespace bk::test
