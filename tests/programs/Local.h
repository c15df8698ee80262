// The scripted server, which the tests of local servers and of the Supervisor share.
#pragma once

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

} // namespace bk::test
