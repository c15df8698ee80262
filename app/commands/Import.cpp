// `import` and `eject`: a client's servers come under Bridgekeeper, and leave it again.
#include "manage/adoption/Import.h"

#include "app/cli/ServerText.h"
#include "app/commands/ClientFlag.h"
#include "app/commands/Commands.h"
#include "app/commands/Login.h"
#include "app/commands/Orders.h"
#include "app/commands/Restoring.h"
#include "base/platform/Answer.h"
#include "base/platform/Paths.h"
#include "base/platform/Words.h"
#include "base/settings/Settings.h"

namespace bk::cli {
namespace {

using adoption::Plan;
using adoption::Row;

void printRow(const Row& row)
{
    const QString name = QString("\"%1\"").arg(row.name);
    const QString entry = QString("\"%1\"").arg(row.entry.name);
    switch (row.action) {
    case Row::Action::Add: print(inert("  add    " + name + (entry != name ? " as the entry " + entry : ""))); break;
    case Row::Action::Merge: print(inert("  merge  " + name + " with the identical entry " + entry)); break;
    case Row::Action::Skip: print(inert("  skip   " + name)); break;
    }
    print(inert("         " + row.summary));
    if (row.mayNeedSignIn)
        print("         may need a new sign-in");
}

bool userAgrees(const QString& question)
{
    print(question + " [y/N]");
    const QByteArray answer = readAnswer().toLower();
    return answer == "y" || answer == "yes";
}

Exit importServers(const clients::Client& client, adoption::LocalChoices choices, bool agreed)
{
    const auto plan = adoption::planImport(client, choices);
    if (!plan)
        return refuse(plan.error());
    if (!plan->rows.empty())
        print(QString("Servers in %1:").arg(client.configFile()));
    std::ranges::for_each(plan->rows, printRow);
    if (!plan->changesAnything())
        return conclude({}, QString("%1 has nothing to import.").arg(client.name));
    if (!agreed && !userAgrees("Import them?"))
        return conclude({}, "Nothing was changed. Pass --yes to import without being asked.");

    const auto applied = adoption::applyImport(*plan);
    if (!applied)
        return refuse(applied.error());
    int count = 0;
    for (size_t at = 0; at < applied->rows.size(); ++at) {
        const Row& row = applied->rows[at];
        if (row.action != plan->rows[at].action || row.entry.name != plan->rows[at].entry.name)
            printRow(row);
        count += row.action != Row::Action::Skip ? 1 : 0;
    }
    for (const QString& warning : applied->warnings)
        print(inert(warning));
    const QString done = QString("Imported %1; `bridgekeeper import --client %2 --undo` takes that back.\n%3")
                             .arg(counted(count, "server"), client.id, client.afterEdit);
    return concludeChange({}, done.trimmed());
}

Exit undoServers(const clients::Client& client)
{
    const Settings before = loadSettings().value_or(Settings());
    const auto undone = adoption::undoImport(client);
    if (!undone)
        return refuse(undone.error());
    if (undone->restored.servers.isEmpty())
        print(QString("%1 has no imported server to give back.").arg(client.name));
    printRestored(undone->restored);
    for (const QString& name : undone->removedEntries) {
        print(QString("Removed the entry \"%1\".").arg(name));
        if (const Entry* entry = before.find(name))
            forgetTokensOf(*entry);
    }
    announceSettings();
    return Exit::Done;
}

Exit runImport(const Arguments& arguments)
{
    const auto client = chosenClient(arguments);
    if (!client)
        return refuse(client.error(), Exit::Usage);
    const adoption::LocalChoices choices{.lazy = arguments.has("--lazy"), .shared = arguments.has("--shared")};
    return arguments.has("--undo") ? undoServers(**client) : importServers(**client, choices, arguments.has("--yes"));
}

Exit runEject(const Arguments& arguments)
{
    const adoption::Restoration restoration = adoption::eject();
    printRestoration(restoration);
    if (!restoration.errors.isEmpty())
        return refuse("not everything was given back; mend that and run `bridgekeeper eject` again");
    print(QString("No client depends on Bridgekeeper now, and it does not start at login. Its entries stay in %1.")
              .arg(paths::settingsFile()));
    // The workers go first, since one could be about to save a refreshed token.
    const Exit quit = quitCommand().run(arguments);
    const auto forgotten = forgetAllTokens();
    return forgotten ? quit
                     : refuse("tokens are still stored, until `bridgekeeper eject` succeeds: " + forgotten.error());
}

} // namespace

Command importCommand()
{
    return {"import",
            "Bring a client's servers under Bridgekeeper",
            {clientFlag(),
             {"--yes", "Import without asking", Parameter::Takes::Nothing},
             {"--lazy", "Start each local server at its first real call", Parameter::Takes::Nothing},
             {"--shared", "Run one process of each local server for all clients", Parameter::Takes::Nothing},
             {"--undo", "Give the imported servers back, with their current settings", Parameter::Takes::Nothing}},
            runImport};
}

Command ejectCommand()
{
    return {"eject", "Give every client its servers back as plain entries, erase all tokens, and quit", {}, runEject};
}

} // namespace bk::cli
