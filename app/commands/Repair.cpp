// `repair`: puts back the entries that a client has overwritten.
#include "app/commands/Commands.h"
#include "clients/Installations.h"
#include "settings/Settings.h"

namespace bk::cli {
namespace {

Exit runRepair(const Arguments& arguments)
{
    const auto settings = loadSettings();
    if (!settings)
        return refuse(settings.error());
    const QString only = arguments.value("NAME");
    if (const auto entry = settings->require(only); !only.isEmpty() && !entry)
        return refuse(entry.error());

    std::vector<clients::Installation> losses = clients::lostInstallations();
    std::erase_if(losses, [&](const clients::Installation& lost) {
        return settings->find(lost.entry) == nullptr || (!only.isEmpty() && lost.entry != only);
    });
    if (losses.empty())
        print("Nothing to repair.");
    Exit exit = Exit::Done;
    for (const clients::Installation& lost : losses) {
        const QString done = QString("Put \"%1\" back in %2.\n%3").arg(lost.name, lost.file, lost.client->afterEdit);
        exit = std::max(exit, conclude(clients::repair(lost), done.trimmed()));
    }
    return exit;
}

} // namespace

Command repairCommand()
{
    return {"repair",
            "Put back the entries that a client's config has lost",
            {{"NAME", "Only this entry", Parameter::Takes::OptionalValue}},
            runRepair};
}

} // namespace bk::cli
