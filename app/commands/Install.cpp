// `install`, `uninstall` and `config`: an entry's place in a client's config.
#include "manage/clients/Install.h"

#include "app/commands/ClientFlag.h"
#include "app/commands/Commands.h"
#include "base/settings/Settings.h"

namespace bk::cli {
namespace {

using clients::Client;

/// Runs an action that returns the text to print.
template <Result<QString> (*Action)(const Client&, const QString&)>
Exit runForClient(const Arguments& arguments)
{
    const auto client = chosenClient(arguments);
    if (!client)
        return refuse(client.error(), Exit::Usage);
    const auto text = Action(**client, arguments.value("NAME"));
    return text ? conclude({}, text->trimmed()) : refuse(text.error());
}

Result<QString> installEntry(const Client& client, const QString& name)
{
    return loadEntry(name)
        .and_then([&](const Entry&) { return clients::install(client, name); })
        .transform([&](const clients::Change& change) {
            using enum clients::Change::Action;
            if (change.action == None)
                return QString("\"%1\" is already installed in %2.").arg(name, change.file);
            return QString("%1 \"%2\" in %3.\n%4")
                .arg(change.action == Add ? "Installed" : "Updated", name, change.file, client.afterEdit);
        });
}

/// The entry need not exist any more, as long as the client still lists it.
Result<QString> uninstallEntry(const Client& client, const QString& name)
{
    return clients::uninstall(client, name).and_then([&](bool removed) -> Result<QString> {
        if (removed)
            return QString("Uninstalled \"%1\" from %2.\n%3").arg(name, client.configFile(), client.afterEdit);
        return loadEntry(name).transform(
            [&](const Entry&) { return QString("\"%1\" is not installed in %2.").arg(name, client.configFile()); });
    });
}

Result<QString> entryConfig(const Client& client, const QString& name)
{
    return loadEntry(name).and_then([&](const Entry&) { return clients::configText(client, name); });
}

} // namespace

Command installCommand()
{
    return {"install", "Write an entry into a client's config", {entryName, clientFlag()}, runForClient<installEntry>};
}

Command uninstallCommand()
{
    return {
        "uninstall", "Take an entry out of a client's config", {entryName, clientFlag()}, runForClient<uninstallEntry>};
}

Command configCommand()
{
    return {"config", "Print what install would write", {entryName, clientFlag()}, runForClient<entryConfig>};
}

} // namespace bk::cli
