// `remove`: deletes an entry, its log and tokens, and its place in every client. An imported server goes back.
#include "manage/adoption/Remove.h"

#include "app/commands/Commands.h"
#include "app/commands/Login.h"
#include "app/commands/Orders.h"
#include "app/commands/Restoring.h"

namespace bk::cli {
namespace {

Exit runRemove(const Arguments& arguments)
{
    const QString name = arguments.value("NAME");
    const adoption::Removed removed = adoption::removeEntry(name);
    printRestoration(removed.restoration);
    if (!removed.uninstalled)
        return refuse(removed.uninstalled.error());
    announceSettings();
    print(QString("Removed \"%1\".").arg(name));

    const clients::Removal& removal = *removed.uninstalled;
    for (const clients::Client* client : removal.clients)
        print(QString("Uninstalled it from %1. %2").arg(client->name, client->afterEdit).trimmed());
    for (const QString& error : removal.errors)
        warn("a client may still list the entry, until `bridgekeeper uninstall` succeeds: " + error);
    const bool isForgotten = forgetTokensOf(*removed.entry);
    return removal.errors.isEmpty() && isForgotten ? Exit::Done : Exit::Failed;
}

} // namespace

Command removeCommand()
{
    return {"remove", "Delete an entry, and uninstall it from every client", {entryName}, runRemove};
}

} // namespace bk::cli
