// Gives servers back to their clients. The caller has a running Supervisor reload afterwards.
#pragma once

#include "manage/clients/Client.h"

#include <QStringList>

#include <vector>

namespace bk::adoption {

/// What happened in one client's config. Servers go by the client's names for them.
struct Restored {
    const clients::Client* client = nullptr;
    /// These now run without Bridgekeeper.
    QStringList servers;
    /// Sentences on what could not be given back as it was.
    QStringList notes;
};

struct Undone {
    Restored restored;
    /// The entries that an import had made and that nothing uses any more.
    QStringList removedEntries;
};

/// Puts the imported servers back with their current settings, and keeps what the user has changed in the config since.
Result<Undone> undoImport(const clients::Client& client);

struct Restoration {
    /// The clients whose config changed.
    std::vector<Restored> clients;
    /// One for each step that failed. The other steps were taken all the same.
    QStringList errors;
};

/// Gives the clients from which this entry was imported the server back, as it is now. Call it before removing an
/// entry, and remove the entry only when there are no errors.
Restoration restoreImportsOf(const QString& entry);

/// Gives every client plain servers in place of our entries, and switches autostart off.
/// The entries stay in the settings. The caller then quits the Supervisor.
Restoration eject();

} // namespace bk::adoption
