// What the tests of local servers and of the Supervisor share: the scripted server, and ways to watch processes.
#pragma once

#include "platform/Program.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"
#include "tests/support/World.h"

#include <QTest>

namespace bk::test {

inline QString scriptedServer()
{
    return SCRIPTED_SERVER;
}

/// The arguments that end `wrap` or `add`, for a server that starts after this shell code.
inline QStringList serverAfter(const QString& code)
{
    return {"--", "sh", "-c", code + "\nexec \"$0\"", scriptedServer()};
}

inline void writeScript(const World& world, const QString& path, const QByteArray& text)
{
    world.write(path, text);
    QVERIFY(QFile::setPermissions(world.pathOf(path), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner));
}

inline Message use(McpClient& client, std::string_view tool, const QString& text = {})
{
    return client.call(tool, Json::object({{"text", Json::text(text)}}));
}

inline qint64 serverPid(McpClient& client)
{
    return textOf(use(client, "pid")).toLongLong();
}

inline QStringList toolNames(McpClient& client)
{
    QStringList names;
    for (const Json& tool : client.replyTo(client.request(Method::ListTools)).result()["tools"].elements())
        names += tool["name"].toText();
    return names;
}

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
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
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
