// Watches the processes that a test has caused.
#pragma once

#include "base/platform/Program.h"
#include "tests/support/World.h"

#include <QDir>
#include <QFile>

namespace bk::test {

/// Waits for a script to write a process id to the file.
inline qint64 pidIn(const World& world, const QString& path)
{
    return eventually([&] { return world.read(path).endsWith('\n'); }) ? world.read(path).trimmed().toLongLong() : 0;
}

[[nodiscard]] inline bool goesAway(qint64 pid)
{
    return pid > 0 && eventually([pid] { return !program::isRunning(pid); });
}

/// One of the files that Linux keeps about a process.
inline QByteArray processFile(qint64 pid, const QString& name)
{
    QFile file(QString("/proc/%1/%2").arg(pid).arg(name));
    return file.open(QFile::ReadOnly | QFile::Unbuffered) ? file.readAll() : QByteArray();
}

/// The processes with this argument whose environment names the World's home, so that they are the test's own.
inline QList<qint64> processesOf(const World& world, const QByteArray& argument)
{
    QList<qint64> found;
    for (const QString& name : QDir("/proc").entryList({"[0-9]*"})) {
        const qint64 pid = name.toLongLong();
        if (processFile(pid, "cmdline").split('\0').contains(argument)
            && processFile(pid, "environ").contains(world.environment.value("HOME").toUtf8()))
            found += pid;
    }
    return found;
}

} // namespace bk::test
