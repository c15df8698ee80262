#include "app/commands/Restoring.h"

#include "app/cli/Command.h"
#include "app/cli/ServerText.h"

namespace bk::cli {

void printRestored(const adoption::Restored& restored)
{
    const clients::Client& client = *restored.client;
    if (!restored.servers.isEmpty()) {
        const QString names = inert(restored.servers.join("\", \""));
        print(QString("Gave \"%1\" back to %2. %3").arg(names, client.name, client.afterEdit).trimmed());
    }
    for (const QString& note : restored.notes)
        print(QString("%1: %2").arg(client.name, inert(note)));
}

void printRestoration(const adoption::Restoration& restoration)
{
    std::ranges::for_each(restoration.clients, printRestored);
    std::ranges::for_each(restoration.errors, warn);
}

} // namespace bk::cli
