// `repair`: puts back the entries that a client has overwritten, or writes them all again after a move.
#include "app/commands/Commands.h"
#include "base/settings/Settings.h"
#include "manage/clients/Installations.h"

namespace bk::cli {
namespace {

constexpr Parameter movedFlag{"--moved", "Write this program's path into every client's entries, lost or not",
                              Parameter::Takes::Nothing};

Exit runRepair(const Arguments& arguments)
{
    const auto settings = loadSettings();
    if (!settings)
        return refuse(settings.error());
    const QString only = arguments.value("NAME");
    if (const auto entry = settings->require(only); !only.isEmpty() && !entry)
        return refuse(entry.error());

    const bool hasMoved = arguments.has(movedFlag.name);
    std::vector<clients::Installation> due = hasMoved ? clients::installations() : clients::lostInstallations();
    std::erase_if(due, [&](const clients::Installation& one) {
        return !settings->isTaken(one.entry) || (!only.isEmpty() && one.entry != only);
    });
    if (due.empty())
        print("Nothing to repair.");
    const QString done = hasMoved ? "Updated \"%1\" in %2.\n%3" : "Put \"%1\" back in %2.\n%3";
    Exit exit = Exit::Done;
    for (const clients::Installation& one : due)
        exit = std::max(exit,
                        conclude(clients::repair(one), done.arg(one.name, one.file, one.client->afterEdit).trimmed()));
    return exit;
}

} // namespace

Command repairCommand()
{
    return {"repair",
            "Put back the entries that a client's config has lost",
            {{"NAME", "Only this entry", Parameter::Takes::OptionalValue}, movedFlag},
            runRepair};
}

} // namespace bk::cli
