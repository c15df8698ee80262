// `remove`: deletes an entry, its log and tokens, and its place in every client. An imported server goes back.
#include "app/commands/Commands.h"
#include "app/commands/Login.h"
#include "app/commands/Orders.h"
#include "app/commands/Restoring.h"
#include "clients/Install.h"
#include "platform/Paths.h"
#include "settings/Settings.h"

#include <QFile>

namespace bk::cli {
namespace {

Exit runRemove(const Arguments& arguments)
{
    const QString name = arguments.value("NAME");
    const auto removed = loadEntry(name);
    if (!removed)
        return refuse(removed.error());
    const adoption::Restoration restoration = adoption::restoreImportsOf(name);
    printRestoration(restoration);
    if (!restoration.errors.isEmpty())
        return refuse("the entry stays until the servers that it was imported from can be given back");

    const auto saved = updateSettings([&name](Settings& settings) {
        return settings.require(name).map([&settings](const Entry& entry) { std::erase(settings.entries, entry); });
    });
    if (!saved)
        return refuse(saved.error());
    announceSettings();
    QFile::remove(paths::logFile(name));
    QFile::remove(paths::logFile(name) + ".1");
    print(QString("Removed \"%1\".").arg(name));

    const clients::Removal removal = clients::uninstallEverywhere(name);
    for (const clients::Client* client : removal.clients)
        print(QString("Uninstalled it from %1. %2").arg(client->name, client->afterEdit).trimmed());
    for (const QString& error : removal.errors)
        warn("a client may still list the entry, until `bridgekeeper uninstall` succeeds: " + error);
    const bool isForgotten = forgetTokensOf(*removed);
    return removal.errors.isEmpty() && isForgotten ? Exit::Done : Exit::Failed;
}

} // namespace

Command removeCommand()
{
    return {"remove", "Delete an entry, and uninstall it from every client", {entryName}, runRemove};
}

} // namespace bk::cli
