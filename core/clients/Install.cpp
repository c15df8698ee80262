#include "clients/Install.h"

#include "clients/ConfigFile.h"
#include "clients/Origin.h"
#include "platform/Paths.h"
#include "platform/Program.h"

#include <QFileInfo>

namespace bk::clients {
namespace {

/// All that we write into a config: how a client starts `connect`.
struct Launch {
    QString program;
    QString entry;
    QString home;

    static Launch current(const QString& entry) { return {program::path(), entry, paths::customHome()}; }

    /// No value for a server that is not ours.
    static std::optional<Launch> read(const Json& server)
    {
        const Json::Members fields = server.members();
        const QString program = fields["command"].toText();
        const std::vector<Json> arguments = fields["args"].elements();
        if (QFileInfo(program).fileName() != QFileInfo(program::path()).fileName() || arguments.size() != 2
            || arguments[0].toString() != "connect")
            return {};
        return Launch{program, arguments[1].toText(), fields["env"][paths::homeVariable].toText()};
    }

    Json toJson() const
    {
        return Json::object(
            {{"command", Json::text(program)},
             {"args", Json::array({Json::string("connect"), Json::text(entry)})},
             {"env", home.isEmpty() ? Json() : Json::object({{paths::homeVariable, Json::text(home)}})}});
    }

    /// A config that holds nothing else, or only the member when `parents` is empty.
    QString shownUnder(JsonText::Path parents) const
    {
        parents.push_back(entry.toStdString());
        const auto config = JsonText::parse({}, Syntax::Json).and_then([&](const JsonText& empty) {
            return empty.with(parents, toJson());
        });
        return QString::fromUtf8(config.value().text().trimmed());
    }

    bool operator==(const Launch&) const = default;
};

enum class Homes { Any, Current };

QString unusable(const Client& client, const QString& why)
{
    return QString("%1 cannot be used: %2. It was left as it is; mend it and try again").arg(client.configFile(), why);
}

Result<JsonText> parseConfig(const Client& client, const FileContent& content)
{
    return JsonText::parse(content.value_or(QByteArray()), client.syntax).map_error([&client](const QString& why) {
        return unusable(client, why);
    });
}

bool hasServers(const Client& client, const JsonText& config)
{
    return !config.value({client.serversKey}).members().empty();
}

/// The key of a server that launches the entry. The user may have renamed it.
std::optional<std::string> keyLaunching(const Client& client, const JsonText& config, const QString& name, Homes homes)
{
    const Json::Members servers = config.value({client.serversKey}).members();
    for (const auto& [key, server] : servers) {
        const auto launch = Launch::read(server);
        const bool matches =
            launch && launch->entry == name && (homes == Homes::Any || launch->home == paths::customHome());
        // Removing a repeated key would take its last value, which may be someone else's.
        if (matches && servers[key] == server)
            return key;
    }
    return {};
}

/// Touches only what is stale, so that fields and variables which the user added stay.
Result<JsonText> updated(const JsonText& config, const std::string& serversKey, const Launch& old, const Launch& wanted)
{
    const std::string key = wanted.entry.toStdString();
    const JsonText::Path home{serversKey, key, "env", paths::homeVariable};
    return config.with({serversKey, key, "command"}, Json::text(wanted.program)).and_then([&](const JsonText& edited) {
        if (old.home == wanted.home)
            return Result<JsonText>(edited);
        return wanted.home.isEmpty() ? edited.without(home) : edited.with(home, Json::text(wanted.home));
    });
}

struct Plan {
    Change change;
    JsonText before;
    JsonText after;
};

Result<Plan> planFor(const Client& client, const QString& name, const FileContent& content)
{
    const auto config = parseConfig(client, content);
    if (!config)
        return fail(config.error());
    const JsonText::Path path{client.serversKey, name.toStdString()};
    const Launch wanted = Launch::current(name);
    Change change{.file = client.configFile(), .after = wanted.shownUnder({})};
    Result<JsonText> after = *config;

    if (const Json present = config->value(path); !present) {
        change.action = Change::Action::Add;
        after = config->with(path, wanted.toJson());
    } else if (const auto old = Launch::read(present); old && old->entry == name) {
        change.before = old->shownUnder({});
        if (*old != wanted) {
            change.action = Change::Action::Update;
            after = updated(*config, client.serversKey, *old, wanted);
        }
    } else {
        return fail(QString("%1 already has a server named '%2' that does not launch this entry, and was left as it "
                            "is; rename or remove that server, or add the entry under another name")
                        .arg(change.file, name));
    }
    if (!after)
        return fail(unusable(client, after.error()));
    return Plan{change, *config, *after};
}

Result<bool> removeLaunches(const Client& client, const QString& name, Homes homes)
{
    bool found = false;
    const auto edit = [&](const FileContent& content) -> Result<Rewrite> {
        found = false;
        auto config = parseConfig(client, content);
        while (config) {
            const auto key = keyLaunching(client, *config, name, homes);
            if (!key)
                break;
            found = true;
            config = config->without({client.serversKey, *key});
        }
        if (!config)
            return fail(config.error());
        if (!found)
            return Rewrite();
        const auto after = hasServers(client, *config) ? FileContent(config->text()) : restoreOrigin(client, *config);
        return after.map([](const FileContent& bytes) { return Rewrite(std::in_place, bytes); });
    };
    return editConfig(client, edit).map([&found] { return found; });
}

} // namespace

QString configText(const Client& client, const QString& name)
{
    return Launch::current(name).shownUnder({client.serversKey});
}

Result<Change> planInstall(const Client& client, const QString& name)
{
    return readConfig(client)
        .and_then([&](const FileContent& content) { return planFor(client, name, content); })
        .map([](const Plan& plan) { return plan.change; });
}

Result<Change> install(const Client& client, const QString& name)
{
    Change change;
    const auto edit = [&](const FileContent& content) {
        return planFor(client, name, content).and_then([&](const Plan& plan) {
            change = plan.change;
            const Result<> recorded =
                hasServers(client, plan.before) ? Result<>() : recordOrigin(client, content, plan.before);
            return recorded.map([&plan] { return Rewrite(std::in_place, plan.after.text()); });
        });
    };
    return editConfig(client, edit).map([&change] { return change; });
}

Result<bool> uninstall(const Client& client, const QString& name)
{
    return removeLaunches(client, name, Homes::Any);
}

std::vector<const Client*> clientsHolding(const QString& name)
{
    std::vector<const Client*> holders;
    for (const Client& client : clientTable()) {
        const auto config = readConfig(client).and_then(std::bind_front(parseConfig, std::cref(client)));
        if (config && keyLaunching(client, *config, name, Homes::Current))
            holders.push_back(&client);
    }
    return holders;
}

Removal uninstallEverywhere(const QString& name)
{
    Removal removal;
    for (const Client& client : clientTable()) {
        // A damaged config that never mentions us is no reason to fail.
        if (const auto content = readConfig(client);
            content && !content->value_or(QByteArray()).contains("\"connect\""))
            continue;
        const auto removed = removeLaunches(client, name, Homes::Current);
        if (!removed)
            removal.errors += removed.error();
        else if (*removed)
            removal.clients.push_back(&client);
    }
    return removal;
}

} // namespace bk::clients
