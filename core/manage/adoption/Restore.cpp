#include "manage/adoption/Restore.h"

#include "base/platform/Autostart.h"
#include "base/settings/Settings.h"
#include "manage/adoption/Definition.h"
#include "manage/adoption/Original.h"
#include "manage/adoption/Plain.h"
#include "manage/clients/ConfigFile.h"
#include "manage/clients/Install.h"
#include "manage/clients/Installations.h"
#include "manage/clients/Launch.h"

#include <set>

namespace bk::adoption {
namespace {

using clients::Client;
using clients::Config;
using clients::Server;
using RecordFilter = std::function<bool(const Record&)>;

/// Makes the edit for one server of ours, and reports it. The record is null for one that was merely installed.
using GiveBack = std::function<Result<Config>(const Config&, const Server&, const Record*, Restored&)>;

std::vector<Record> recordsWhere(const Records& records, const RecordFilter& filter)
{
    std::vector<Record> found;
    std::ranges::copy_if(records.servers, std::back_inserter(found), filter);
    return found;
}

/// Switching an entry off, or changing its timing, does not make it another server.
bool isStillAsImported(Entry entry, const Record& record, const Client& client)
{
    entry.enabled = true;
    entry.options.lazy = entry.options.shared = false;
    entry.options.idleStop.reset();
    for (const Option& option : optionTable()) {
        if (!option.variable().isEmpty())
            option.reset(entry.options);
    }
    const auto imported = entryFrom(record.entry, record.definition, &client);
    return imported && isSameServer(entry, *imported);
}

Result<Config> giveOriginal(const Config& config, const Server& server, const Record* record, Restored& restored)
{
    if (record == nullptr)
        return config;
    restored.servers += server.name;
    return withOriginal(config, server, *record);
}

/// An entry that has changed since its import is newer than the record, which may hold a token that was revoked.
Result<Config> givePlain(const Settings& settings, const Config& config, const Server& server, const Record* record,
                         Restored& restored)
{
    const Client& client = *restored.client;
    const QString name = clients::Launch::read(server.definition).value_or(clients::Launch()).entry;
    if (const UnreadableEntry* unreadable = settings.findUnreadable(name))
        return fail(unreadable->error);
    const auto entry = settings.require(name);
    if (entry && !entry->enabled && entry->kind() != Kind::Adapter)
        restored.notes += QString("\"%1\" was switched off in Bridgekeeper, and is on again.").arg(server.name);
    if (record != nullptr && (!entry || isStillAsImported(*entry, *record, client)))
        return giveOriginal(config, server, record, restored);

    const Json original = record != nullptr ? record->definition : Json();
    const auto plain =
        entry ? plainFor(*entry, client, server.definition, original) : fail("its entry no longer exists");
    if (plain) {
        restored.servers += server.name;
        for (const QString& difference : plain->differences)
            restored.notes += QString("\"%1\" %2.").arg(server.name, difference);
        return config.with(server.name, plain->definition);
    }
    const char* outcome = record != nullptr ? "is as it was before its import" : "was removed";
    restored.notes += QString("\"%1\" %2: %3.").arg(server.name, outcome, plain.error());
    return record != nullptr ? giveOriginal(config, server, record, restored) : config.without(server.name);
}

/// Like givePlain(), but leaves a server that was merely installed.
GiveBack giveImported(const Settings& settings)
{
    return [&settings](const Config& config, const Server& server, const Record* record, Restored& restored) {
        return record != nullptr ? givePlain(settings, config, server, record, restored) : Result<Config>(config);
    };
}

/// A config that cannot be read is an error only when it may hold a server of ours.
bool mayHoldOurs(const Client& client)
{
    const auto content = clients::readConfig(client);
    return !content || content->value_or(QByteArray()).contains("connect");
}

void removeApprovalOf(const Record& record, Restored& restored)
{
    if (!record.approval)
        return;
    if (const auto removed = removeApproval(*restored.client, *record.approval); !removed)
        restored.notes += QString("The rule %1 was not removed: %2.").arg(record.approval->rule, removed.error());
}

/// The records of one config whose servers it no longer lists, under any name.
using Unlisted = std::vector<Record>;

/// Edits one config, and only then drops the records that `filter` picks for it.
Result<Unlisted> giveBackIn(const QString& file, const RecordFilter& filter, const GiveBack& giveBack, Records& records,
                            Restored& restored)
{
    const auto isPicked = [&](const Record& record) { return record.file == file && filter(record); };
    const std::vector<Record> picked = recordsWhere(records, isPicked);
    Restored attempt;
    std::set<const Record*> listed;
    const auto edit = [&](const Config& before) {
        attempt = restored;
        listed.clear();
        for (const Record& record : picked) {
            if (before.definition(record.name))
                listed.insert(&record);
        }
        Result<Config> config = before;
        for (const Server& server : before.servers()) {
            const auto launch = clients::Launch::read(server.definition);
            if (!config || !launch || !launch->isOfThisHome())
                continue;
            const Record* record = recordOf(server, before, picked);
            listed.insert(record);
            config = giveBack(*config, server, record, attempt);
        }
        return config;
    };
    if (const Client client = restored.client->at(file); mayHoldOurs(client) || !picked.empty()) {
        if (const auto changed = clients::changeConfig(client, edit); !changed)
            return fail(changed.error());
        restored = attempt;
    }
    for (const Record& record : picked)
        removeApprovalOf(record, restored);
    std::erase_if(records.servers, isPicked);
    Unlisted unlisted;
    std::ranges::copy_if(picked, std::back_inserter(unlisted),
                         [&listed](const Record& record) { return !listed.contains(&record); });
    return unlisted;
}

std::set<QString> recordedFiles(const Client& client, const Records& records, const RecordFilter& filter)
{
    std::set<QString> files;
    for (const Record& record : records.servers) {
        if (record.client == client.id && filter(record))
            files.insert(record.file);
    }
    return files;
}

bool anyRecord(const Record& /*record*/)
{
    return true;
}

void keep(Restoration& restoration, const Restored& restored)
{
    if (!restored.servers.isEmpty() || !restored.notes.isEmpty())
        restoration.clients.push_back(restored);
}

void keep(Restoration& restoration, const Result<>& step)
{
    if (!step)
        restoration.errors += step.error();
}

void keep(Restoration& restoration, const Result<Unlisted>& step, Restored& restored)
{
    if (!step)
        restoration.errors += step.error();
    for (const Record& record : step.value_or(Unlisted())) {
        restored.notes += QString("\"%1\" was not put back, as the config no longer lists it. The config's last "
                                  "ten versions are in %2.")
                              .arg(record.name, clients::backupFolder(*restored.client));
    }
}

/// Removes each entry that an import made for `undone`, unless it is in use or has become the only copy of something.
void removeUnusedEntries(const std::vector<Record>& undone, const Unlisted& unlisted, Records& records,
                         Settings& settings, Undone& outcome)
{
    const std::vector<clients::Installation> installed = clients::installations();
    for (const Record& record : undone) {
        const QString& name = record.entry;
        const Entry* entry = settings.find(name);
        if (entry == nullptr || !records.madeEntries.contains(name)
            || std::ranges::count(records.servers, name, &Record::entry) != 0
            || std::ranges::count(installed, name, &clients::Installation::entry) != 0
            || !clients::clientsHolding(name).empty())
            continue;
        records.madeEntries.removeAll(name);
        if (std::ranges::count(unlisted, name, &Record::entry) != 0) {
            outcome.restored.notes += QString("The entry \"%1\" stays, as the config no longer lists it.").arg(name);
        } else if (!isStillAsImported(*entry, record, *outcome.restored.client)) {
            outcome.restored.notes += QString("The entry \"%1\" stays, as it has changed since its import.").arg(name);
        } else {
            std::erase_if(settings.entries, [&name](const Entry& other) { return other.name == name; });
            outcome.removedEntries += name;
        }
    }
}

} // namespace

// The config is written first, then the settings, then the records, so an undo that was cut short can be repeated.
Result<Undone> undoImport(const Client& client)
{
    const auto current = loadSettings();
    auto locked = current.and_then([](const Settings&) { return lockRecords(); });
    if (!locked)
        return fail(locked.error());
    Records& records = locked->records;
    const auto undone = recordsWhere(records, [&client](const Record& record) { return record.client == client.id; });
    Undone outcome{{&client}};
    if (undone.empty())
        return outcome;

    Unlisted unlisted;
    for (const QString& file : recordedFiles(client, records, anyRecord)) {
        const auto given = giveBackIn(file, anyRecord, giveImported(*current), records, outcome.restored);
        if (!given)
            return fail(given.error());
        unlisted.insert(unlisted.end(), given->begin(), given->end());
    }
    // A client that wrote its own copy back has not lost an entry that is now undone.
    for (const Record& record : undone) {
        const auto holders = clients::clientsHolding(record.entry);
        if (std::ranges::count(holders, &client) == 0)
            std::ignore = clients::forgetInstallations(record.entry, &client);
    }
    const auto removeUnused = [&](Settings& settings) {
        removeUnusedEntries(undone, unlisted, records, settings, outcome);
        return Result<>();
    };
    return updateSettings(removeUnused).and_then([&] { return saveRecords(records); }).transform([&] {
        return outcome;
    });
}

Restoration restoreImportsOf(const QString& entry)
{
    const auto settings = loadSettings();
    auto locked = settings.and_then([](const Settings&) { return lockRecords(); });
    if (!locked)
        return {.errors = {locked.error()}};
    Records& records = locked->records;
    const auto isOfEntry = [&entry](const Record& record) { return record.entry == entry; };
    if (std::ranges::none_of(records.servers, isOfEntry) && !records.madeEntries.contains(entry))
        return {};

    Restoration restoration;
    for (const Client& client : clients::clientTable()) {
        Restored restored{&client};
        for (const QString& file : recordedFiles(client, records, isOfEntry))
            keep(restoration, giveBackIn(file, isOfEntry, giveImported(*settings), records, restored), restored);
        keep(restoration, restored);
    }
    if (restoration.errors.isEmpty())
        records.madeEntries.removeAll(entry);
    keep(restoration, saveRecords(records));
    return restoration;
}

Restoration eject()
{
    const auto settings = loadSettings();
    auto locked = settings.and_then([](const Settings&) { return lockRecords(); });
    if (!locked)
        return {.errors = {locked.error()}};

    Restoration restoration;
    const std::vector<clients::Installation> installed = clients::installations();
    for (const Client& client : clients::clientTable()) {
        std::set<QString> files = recordedFiles(client, locked->records, anyRecord);
        files.insert(client.configFile());
        for (const clients::Installation& installation : installed) {
            if (installation.client == &client)
                files.insert(installation.file);
        }
        Restored restored{&client};
        const GiveBack giveBack = std::bind_front(givePlain, std::cref(*settings));
        for (const QString& file : files)
            keep(restoration, giveBackIn(file, anyRecord, giveBack, locked->records, restored), restored);
        keep(restoration, restored);
    }
    keep(restoration, saveRecords(locked->records));
    if (restoration.errors.isEmpty()) {
        for (const clients::Installation& lost : clients::installations())
            keep(restoration, clients::forgetInstallations(lost.entry));
        keep(restoration, clients::markEjected());
    }
    keep(restoration, autostart::setEnabled(false));
    return restoration;
}

} // namespace bk::adoption
