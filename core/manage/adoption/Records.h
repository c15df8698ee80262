// What each import took out of a client's config, kept in one versioned, private file until it is given back.
#pragma once

#include "base/platform/Files.h"
#include "base/protocol/Json.h"
#include "manage/adoption/Approvals.h"

#include <QStringList>

#include <vector>

namespace bk::adoption {

struct Record {
    /// The client's id.
    QString client;
    /// Kept because the variable that moved the config may not be set later.
    QString file;
    /// The client's name for the server.
    QString name;
    QString entry;
    Json definition;
    /// The definition as it was written, comments included.
    QByteArray source;
    /// The rule that the import added to the client's permissions.
    std::optional<Approval> approval;
};

struct Records {
    static constexpr int formatVersion = 1;

    std::vector<Record> servers;
    /// The entries that an import made, as opposed to those that it found and merged with.
    QStringList madeEntries;
};

QString recordsFile();

/// A missing file holds none. One that is damaged, or from a newer release, is an error.
Result<Records> loadRecords();
Result<> saveRecords(const Records& records);

/// The records, which no other import, undo or eject can change while this lives.
struct LockedRecords {
    FileLock lock;
    Records records;
};

Result<LockedRecords> lockRecords();

} // namespace bk::adoption
