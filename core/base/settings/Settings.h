// The settings file: one versioned JSON document, private, written atomically under a lock.
#pragma once

#include "base/settings/Entry.h"

#include <functional>
#include <vector>

namespace bk {

/// An entry of an unknown kind, or one that does not parse. It is not served, and is saved again as it was read.
struct UnreadableEntry {
    /// As in "entry 3" when it has no valid name.
    QString name;
    QString error;
    QJsonValue json;
    /// Its index in the file's list.
    qsizetype position = 0;
};

struct Settings {
    static constexpr int formatVersion = 1;

    std::vector<Entry> entries;
    /// Switches every entry off, and keeps each one's own switch for later.
    bool paused = false;
    /// Top-level fields that this release does not know, kept so that saving loses nothing.
    QJsonObject unknownFields;
    std::vector<UnreadableEntry> unreadable;

    /// Null for an unknown name.
    Entry* find(const QString& name);
    const Entry* find(const QString& name) const;
    const UnreadableEntry* findUnreadable(const QString& name) const;
    bool isTaken(const QString& name) const { return find(name) != nullptr || findUnreadable(name) != nullptr; }
    /// The error lists the names that exist, or says why the entry is unreadable.
    Result<Entry> require(const QString& name) const;
    /// The same for an entry that must be able to run. The error says how to switch it on.
    Result<Entry> requireOn(const QString& name) const;
    /// The entry as it is to run: off while everything is paused.
    Entry inForce(Entry entry) const;
    /// Refuses an entry that is not valid, or whose name is taken.
    Result<> add(const Entry& entry);
};

/// A missing or empty file holds no entries. One that is damaged, or from a newer release, is an error.
Result<Settings> loadSettings();
/// Loads one entry, as it is to run.
Result<Entry> loadEntry(const QString& name);

/// Loads, changes and saves under the lock. Nothing is written unless both the load and `change` succeed.
Result<> updateSettings(const std::function<Result<>(Settings&)>& change);
/// The same, for one entry that must exist.
Result<> updateEntry(const QString& name, const std::function<Result<>(Entry&)>& change);

Result<> saveEnabled(const QString& name, bool enabled);
Result<> savePaused(bool paused);

} // namespace bk
