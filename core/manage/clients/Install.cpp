#include "manage/clients/Install.h"

#include "manage/clients/ConfigFile.h"
#include "manage/clients/Installations.h"
#include "manage/clients/Launch.h"

#include <QRegularExpression>

namespace bk::clients {
namespace {

Result<Json> definitionOf(const Client& client, const QString& name)
{
    if (client.forbiddenInName != nullptr && name.contains(QRegularExpression(client.forbiddenInName)))
        return fail(QString("%1 cannot start a server named '%2': it allows %3. Add the entry under another name")
                        .arg(client.name, name, client.nameRule));
    return Launch::current(name).definitionFor(client);
}

/// A config that holds nothing else.
Result<QString> shownAlone(const Client& client, const QString& name, const Json& definition)
{
    return Config::parse(client, {})
        .and_then([&](const Config& empty) { return empty.with(name, definition); })
        .transform([](const Config& config) { return QString::fromUtf8(config.text().trimmed()); });
}

Result<Config> withEntry(const Client& client, const Config& config, const QString& name, Change& change)
{
    const Launch wanted = Launch::current(name);
    const auto launches = launchesIn(config);
    const auto namesake = launches.find(name);
    // An import, or the user, may have put the entry there under another name.
    const std::optional<QString> installedAs =
        namesake != launches.end() && namesake->second.entry == name ? name : nameLaunching(config, name);
    const auto definition = installedAs ? wanted.definitionFor(client) : definitionOf(client, name);
    if (!definition)
        return fail(definition.error());
    const auto shown = [&](const Json& server) {
        return shownAlone(client, installedAs.value_or(name), server).value_or(QString());
    };
    change = {.file = client.configFile(), .after = shown(*definition)};

    if (installedAs) {
        const Launch& old = launches.at(*installedAs);
        change.before = old.definitionFor(client).transform(shown).value_or(QString());
        if (old == wanted)
            return config;
        change.action = Change::Action::Update;
        return wanted.writtenOver(config, *installedAs);
    }
    if (config.definition(name))
        return fail(QString("%1 already has a server named '%2' that does not launch this entry, and was left as it "
                            "is; rename or remove that server, or add the entry under another name")
                        .arg(change.file, name));
    change.action = Change::Action::Add;
    return config.with(name, *definition);
}

Result<bool> removeLaunches(const Client& client, const QString& entry, Homes homes)
{
    bool found = false;
    const auto edit = [&](const Config& before) {
        found = false;
        Result<Config> config = before;
        while (config) {
            const auto name = nameLaunching(*config, entry, homes);
            if (!name)
                break;
            found = true;
            config = config->without(*name);
        }
        return config;
    };
    return changeConfig(client, edit).transform([&found] { return found; });
}

/// Each client's config, and any other that the entry was installed in under a different environment.
std::vector<std::pair<const Client*, QString>> placesOf(const QString& entry)
{
    std::vector<std::pair<const Client*, QString>> places;
    for (const Client& client : clientTable())
        places.emplace_back(&client, client.configFile());
    for (const Installation& one : installations()) {
        if (const std::pair place(one.client, one.file); one.entry == entry && std::ranges::count(places, place) == 0)
            places.push_back(place);
    }
    return places;
}

void addOnce(std::vector<const Client*>& list, const Client* client)
{
    if (std::ranges::count(list, client) == 0)
        list.push_back(client);
}

} // namespace

Result<QString> configText(const Client& client, const QString& name)
{
    return definitionOf(client, name).and_then([&](const Json& server) { return shownAlone(client, name, server); });
}

Result<Change> planInstall(const Client& client, const QString& name)
{
    Change change;
    return loadConfig(client)
        .and_then([&](const Config& config) { return withEntry(client, config, name, change); })
        .transform([&change](const Config&) { return change; });
}

Result<Change> install(const Client& client, const QString& name)
{
    Change change;
    return changeConfig(client, [&](const Config& config) { return withEntry(client, config, name, change); })
        .transform([&change] { return change; });
}

Result<bool> uninstall(const Client& client, const QString& name)
{
    return removeLaunches(client, name, Homes::Any).and_then([&](bool found) {
        return forgetInstallations(name, &client).transform([found] { return found; });
    });
}

std::vector<const Client*> clientsHolding(const QString& name)
{
    std::vector<const Client*> holders;
    for (const auto& [client, file] : placesOf(name)) {
        if (const auto config = loadConfig(client->at(file)); config && nameLaunching(*config, name))
            addOnce(holders, client);
    }
    return holders;
}

Removal uninstallEverywhere(const QString& name)
{
    Removal removal;
    for (const auto& [client, file] : placesOf(name)) {
        const Client place = client->at(file);
        // A damaged config that never mentions us is no reason to fail.
        if (const auto content =
                readConfig(place).transform([](const FileContent& bytes) { return bytes.value_or(""); });
            content && !content->contains("\"connect\"") && !content->contains("'connect'"))
            continue;
        const auto removed = removeLaunches(place, name, Homes::Current);
        if (!removed)
            removal.errors += removed.error();
        else if (*removed)
            addOnce(removal.clients, client);
    }
    if (const auto forgotten = forgetInstallations(name); !forgotten)
        removal.errors += forgotten.error();
    return removal;
}

} // namespace bk::clients
