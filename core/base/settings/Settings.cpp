#include "base/settings/Settings.h"

#include "base/platform/Files.h"
#include "base/platform/Paths.h"
#include "base/platform/UserFile.h"
#include "base/protocol/QtJson.h"
#include "base/settings/Sharing.h"

#include <QJsonArray>
#include <QSet>

namespace bk {
namespace {

constexpr qint64 maxSettingsFile = 16 << 20;
/// This is bounded because each entry may have a process.
constexpr size_t maxEntries = 1000;

Result<Settings> readEntries(QJsonObject json)
{
    const QJsonValue entries = json.take("entries");
    if (!entries.isArray())
        return fail(R"(it has no "entries" list)");
    const bool paused = json.take("paused").toBool();
    Settings settings{.paused = paused, .unknownFields = json};
    QSet<QString> names;
    qsizetype position = 0;
    for (const QJsonValue item : entries.toArray()) {
        QString name = item["name"].toString();
        if (!checkEntryName(name))
            name = QString("entry %1").arg(position + 1);
        else if (names.contains(name))
            return fail(QString("two entries are named '%1'").arg(name));
        else
            names.insert(name);
        if (auto entry = Entry::fromJson(item.toObject())) {
            settings.entries.push_back(std::move(*entry));
        } else {
            const QString error =
                QString("this release cannot read '%1' in %2: %3").arg(name, paths::settingsFile(), entry.error());
            settings.unreadable.push_back({name, error, item, position});
        }
        ++position;
    }
    return settings;
}

Result<Settings> parseSettings(const QByteArray& bytes)
{
    const auto damaged = [](const QString& why) {
        return QString("%1 cannot be used: %2. It was left as it is; mend it or move it away")
            .arg(paths::settingsFile(), why);
    };
    if (bytes.trimmed().isEmpty())
        return Settings();
    const QJsonDocument document = qtDocument(bytes);
    if (document.isNull())
        return fail(damaged(syntaxFault(bytes)));
    QJsonObject json = document.object();
    const int version = json.take("version").toInt();
    if (version > Settings::formatVersion) {
        return fail(
            QString("%1 is from a newer Bridgekeeper (format version %2) and was left as it is; upgrade this one")
                .arg(paths::settingsFile(), QString::number(version)));
    }
    if (version < 1)
        return fail(damaged(R"(it has no "version" number)"));
    return readEntries(json).transform_error(damaged);
}

QByteArray serialised(const Settings& settings)
{
    QJsonArray entries;
    for (const Entry& entry : settings.entries)
        entries.append(entry.toJson());
    for (const UnreadableEntry& entry : settings.unreadable)
        entries.insert(std::min(entry.position, entries.size()), entry.json);
    QJsonObject json = settings.unknownFields;
    json.insert("version", Settings::formatVersion);
    json.insert("entries", entries);
    if (settings.paused)
        json.insert("paused", true);
    return QJsonDocument(json).toJson();
}

} // namespace

Entry* Settings::find(const QString& name)
{
    return const_cast<Entry*>(std::as_const(*this).find(name));
}

const Entry* Settings::find(const QString& name) const
{
    const auto found = std::ranges::find(entries, name, &Entry::name);
    return found == entries.end() ? nullptr : &*found;
}

const UnreadableEntry* Settings::findUnreadable(const QString& name) const
{
    const auto found = std::ranges::find(unreadable, name, &UnreadableEntry::name);
    return found == unreadable.end() ? nullptr : &*found;
}

Result<Entry> Settings::require(const QString& name) const
{
    if (const Entry* entry = find(name))
        return *entry;
    if (const UnreadableEntry* entry = findUnreadable(name))
        return fail(entry->error);
    QStringList names;
    for (const Entry& entry : entries)
        names += entry.name;
    const QString known = names.isEmpty() ? QString() : QString("the entries are: %1. Or ").arg(names.join(", "));
    return fail(QString("there is no entry named '%1'; %2create it with `bridgekeeper add`").arg(name, known));
}

Result<Entry> Settings::requireOn(const QString& name) const
{
    auto entry = require(name);
    if (entry && paused)
        return fail("everything is paused; go on with `bridgekeeper resume`");
    if (entry && !entry->enabled)
        return fail(QString("'%1' is switched off; switch it on with `bridgekeeper enable`").arg(name));
    return entry;
}

Entry Settings::inForce(Entry entry) const
{
    entry.enabled = entry.enabled && !paused;
    return entry;
}

Result<> Settings::add(const Entry& entry)
{
    if (find(entry.name) != nullptr) {
        return fail(
            QString("an entry named '%1' exists already; pick another name, or change it with `bridgekeeper set`")
                .arg(entry.name));
    }
    if (const UnreadableEntry* taken = findUnreadable(entry.name))
        return fail("the name is taken; " + taken->error);
    if (entries.size() >= maxEntries)
        return fail(QString("there are %1 entries already, which is the limit; remove one").arg(maxEntries));
    return checkEntryName(entry.name)
        .and_then([&] { return entry.check(); })
        .and_then([&] { return checkSharing(entry); })
        .transform([&] { entries.push_back(entry); });
}

Result<Settings> loadSettings()
{
    return readFileIfPresent(paths::settingsFile(), maxSettingsFile).and_then([](const auto& bytes) {
        return parseSettings(withoutByteOrderMark(bytes).value_or(QByteArray()));
    });
}

Result<Entry> loadEntry(const QString& name)
{
    return loadSettings().and_then([&name](const Settings& settings) {
        return settings.require(name).transform([&settings](const Entry& entry) { return settings.inForce(entry); });
    });
}

Result<> updateSettings(const std::function<Result<>(Settings&)>& change)
{
    const auto lock = FileLock::await(paths::runFolder() + "/settings.lock", "writing the settings");
    if (!lock)
        return fail(lock.error());
    auto settings = loadSettings();
    if (!settings)
        return fail(settings.error());
    return change(*settings).and_then([&]() -> Result<> {
        const QByteArray bytes = serialised(*settings);
        if (bytes.size() > maxSettingsFile)
            return fail(QString("the settings would be larger than the limit of %1 MiB, and were left as they are")
                            .arg(maxSettingsFile >> 20));
        return writePrivateFile(paths::settingsFile(), bytes);
    });
}

Result<> updateEntry(const QString& name, const std::function<Result<>(Entry&)>& change)
{
    return updateSettings([&](Settings& settings) {
        return settings.require(name).and_then([&](const Entry&) {
            Entry& entry = *settings.find(name);
            // An entry that was saved with a --shared that has no effect can still be changed.
            const bool wasValid = checkSharing(entry).has_value();
            return change(entry).and_then([&entry] { return entry.check(); }).and_then([&] {
                return wasValid ? checkSharing(entry) : Result<>();
            });
        });
    });
}

Result<> saveEnabled(const QString& name, bool enabled)
{
    return updateEntry(name, [enabled](Entry& entry) {
        entry.enabled = enabled;
        return Result<>();
    });
}

Result<> savePaused(bool paused)
{
    return updateSettings([paused](Settings& settings) {
        settings.paused = paused;
        return Result<>();
    });
}

} // namespace bk
