#include "manage/adoption/Import.h"

#include "base/platform/Program.h"
#include "base/settings/Settings.h"
#include "base/settings/Sharing.h"
#include "manage/adoption/AllowedTools.h"
#include "manage/adoption/Definition.h"
#include "manage/adoption/Description.h"
#include "manage/adoption/Records.h"
#include "manage/clients/Config.h"
#include "manage/clients/Launch.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace bk::adoption {
namespace {

using clients::Client;
using clients::Config;

constexpr size_t maxServers = 500;

bool isImported(const Row& row)
{
    return row.action != Row::Action::Skip;
}

void skip(Row& row, const QString& why)
{
    row = {.name = row.name, .action = Row::Action::Skip, .summary = why, .definition = row.definition};
}

/// The server's own name as far as an entry can have it, and the client's id after it when that is taken.
QString freeName(QString name, const Client& client, const Settings& settings)
{
    static const QRegularExpression unfit(R"(\A[\s\p{Z}\p{Cc}-]+|\p{Cc})");
    constexpr qsizetype roomBeforeSuffix = 75;
    if (checkEntryName(name) && !settings.isTaken(name))
        return name;
    name = name.remove(unfit).left(roomBeforeSuffix).trimmed();
    if (name.isEmpty())
        name = "server";
    QString free = name;
    for (int number = 1; settings.isTaken(free); ++number)
        free = name + '-' + client.id + (number > 1 ? QString("-%1").arg(number) : "");
    return free;
}

Result<Json> launchFor(const Row& row, const Client& client)
{
    const Json kept = withReadMoreAllowed(clientsOwnKeys(row.definition), row.entry.name);
    return clients::Launch::current(row.entry.name).definitionFor(client, kept);
}

/// Merges the row's entry with an equal one in the settings, or adds it to them.
void place(Row& row, const Client& client, Settings& settings)
{
    const bool staysUnshared = row.entry.options.shared && !row.canBeShared();
    if (staysUnshared)
        row.entry.options.shared = false;
    const Entry* existing = settings.find(row.name);
    if (existing == nullptr || !isSameServer(*existing, row.entry)) {
        const auto found = std::ranges::find_if(settings.entries, std::bind_front(isSameServer, row.entry));
        existing = found == settings.entries.end() ? nullptr : &*found;
    }
    row.action = existing != nullptr ? Row::Action::Merge : Row::Action::Add;
    row.entry.name = existing != nullptr ? existing->name : freeName(row.name, client, settings);
    row.summary = describe(row.entry);
    if (staysUnshared)
        row.summary += "; not shared, since it depends on its client's folder";
    row.approval = neededApproval(client, row.name, row.entry.name);
    if (row.approval)
        row.summary += QString("; allows %1 in %2").arg(row.approval->rule, row.approval->file);
    row.mayNeedSignIn = mayNeedSignIn(row.entry);
    const auto placed = launchFor(row, client).and_then([&](const Json&) {
        return existing != nullptr ? Result<>() : settings.add(row.entry);
    });
    if (!placed)
        skip(row, placed.error());
}

Row rowFor(const clients::Server& server, const Client& client, LocalChoices choices, Settings& settings)
{
    Row row{.name = server.name, .definition = server.definition};
    const auto entry = entryFrom(server.name, server.definition, &client);
    if (!entry) {
        skip(row, entry.error());
    } else if (QFileInfo(entry->command.value(0)).fileName() == QFileInfo(program::path()).fileName()) {
        skip(row, "it already runs Bridgekeeper, with flags of its own");
    } else {
        row.entry = *entry;
        if (entry->kind() == Kind::Local) {
            row.entry.options.lazy = choices.lazy;
            row.entry.options.shared = choices.shared;
        }
        place(row, client, settings);
    }
    return row;
}

/// Places each row that is still as it was planned, and records what it will displace.
void placeAndRecord(Plan& plan, const Config& config, Settings& settings, Records& records)
{
    const std::vector<clients::Server> servers = config.servers();
    for (Row& row : plan.rows) {
        if (!isImported(row))
            continue;
        const auto server = std::ranges::find(servers, row.name, &clients::Server::name);
        if (server == servers.end() || server->definition != row.definition)
            skip(row, "it has changed since the plan was made");
        else
            place(row, *plan.client, settings);
        if (!isImported(row))
            continue;
        Record record{
            plan.client->id, plan.client->configFile(), row.name, row.entry.name, row.definition, server->source,
            row.approval};
        const auto isReplaced = [&record](const Record& old) {
            return old.file == record.file && old.name == record.name;
        };
        // A rule that an earlier import of this server added is still ours to remove.
        if (const auto old = std::ranges::find_if(records.servers, isReplaced);
            old != records.servers.end() && !record.approval)
            record.approval = old->approval;
        std::erase_if(records.servers, isReplaced);
        records.servers.push_back(record);
        if (row.action == Row::Action::Add && !records.madeEntries.contains(record.entry))
            records.madeEntries += record.entry;
    }
}

Result<Config> withLaunches(const Plan& plan, const Config& before)
{
    Result<Config> config = before;
    for (const Row& row : plan.rows) {
        if (!isImported(row))
            continue;
        if (before.definition(row.name) != row.definition)
            return fail(QString("%1 changed during the import; try again").arg(plan.client->configFile()));
        config =
            launchFor(row, *plan.client).and_then([&](const Json& launch) { return config->with(row.name, launch); });
        if (!config)
            break;
    }
    return config;
}

void addApprovals(Plan& plan)
{
    for (const Row& row : plan.rows) {
        if (!row.approval)
            continue;
        if (const auto added = addApproval(*plan.client, row.name, *row.approval); !added)
            plan.warnings += QString("The rule %1 was not added: %2.").arg(row.approval->rule, added.error());
    }
}

void removeApprovals(const Plan& plan)
{
    for (const Row& row : plan.rows) {
        if (row.approval)
            std::ignore = removeApproval(*plan.client, *row.approval);
    }
}

Result<> removeAddedEntries(const Plan& plan)
{
    return updateSettings([&plan](Settings& settings) {
        for (const Row& row : plan.rows) {
            if (row.action == Row::Action::Add)
                std::erase_if(settings.entries, [&row](const Entry& entry) { return entry.name == row.entry.name; });
        }
        return Result<>();
    });
}

} // namespace

bool Row::canBeShared() const
{
    // A relative `cwd` stays with the client, which starts `connect` there.
    const bool keepsFolder = !definition["cwd"].toText().isEmpty() && entry.options.folder.isEmpty();
    return !keepsFolder && !dependsOnClientFolder(entry);
}

bool Plan::changesAnything() const
{
    return std::ranges::any_of(rows, isImported);
}

Result<Plan> planImport(const Client& client, LocalChoices choices)
{
    auto settings = loadSettings();
    const auto config = settings.and_then([&client](const Settings&) { return clients::loadConfig(client); });
    if (!config)
        return fail(config.error());
    const std::vector<clients::Server> servers = config->servers();
    if (servers.size() > maxServers)
        return fail(QString("%1 has more than the %2 servers that an import takes").arg(client.name).arg(maxServers));
    Plan plan{&client};
    for (const clients::Server& server : servers) {
        if (!clients::Launch::read(server.definition))
            plan.rows.push_back(rowFor(server, client, choices, *settings));
    }
    return plan;
}

// The records are written first, then the settings, the approvals and the config. Wherever that stops, each server is
// either still in the config or both recorded and an entry.
Result<Plan> applyImport(const Plan& plan)
{
    if (!plan.changesAnything())
        return plan;
    const auto locked = lockRecords();
    if (!locked)
        return fail(locked.error());
    const auto config = clients::loadConfig(*plan.client);
    if (!config)
        return fail(config.error());

    Plan applied = plan;
    const auto saved = updateSettings([&](Settings& settings) {
        Records records = locked->records;
        placeAndRecord(applied, *config, settings, records);
        return saveRecords(records);
    });
    if (!saved)
        return fail(saved.error());

    addApprovals(applied);
    const auto changed = clients::changeConfig(*plan.client, std::bind_front(withLaunches, std::cref(applied)));
    if (changed)
        return applied;
    // The config may have been written before the failure, and then it needs its entries.
    const auto now = clients::loadConfig(*plan.client);
    const auto isLaunched = [&now](const Row& row) {
        return clients::Launch::read(now->definition(row.name)).has_value();
    };
    if (now && std::ranges::none_of(applied.rows, isLaunched)) {
        removeApprovals(applied);
        std::ignore = removeAddedEntries(applied).and_then([&locked] { return saveRecords(locked->records); });
    }
    return fail(changed.error());
}

} // namespace bk::adoption
