#include "clients/Client.h"

#include <QStandardPaths>
#include <QStringList>

#include <array>

namespace bk::clients {
namespace {

QString inConfigFolder(const char* path)
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + '/' + path;
}

constexpr std::array knownClients{
    Client{.id = "claude-desktop",
           .name = "Claude Desktop",
           .configFile = [] { return inConfigFolder("Claude/claude_desktop_config.json"); },
           .syntax = Syntax::Json,
           .serversKey = "mcpServers",
           .afterEdit = "Quit Claude Desktop fully, from its tray icon too, and start it again."},
};

} // namespace

std::span<const Client> clientTable()
{
    return knownClients;
}

Result<const Client*> findClient(const QString& id)
{
    QStringList ids;
    for (const Client& client : knownClients) {
        if (id == client.id)
            return &client;
        ids += client.id;
    }
    return fail("it is not a known client; choose from: " + ids.join(", "));
}

} // namespace bk::clients
