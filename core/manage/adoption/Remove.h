// Deletes an entry and all that refers to it. The caller has a running Supervisor reload afterwards.
#pragma once

#include "base/settings/Entry.h"
#include "manage/adoption/Restore.h"
#include "manage/clients/Install.h"

namespace bk::adoption {

struct Removed {
    /// What went back to the clients that the entry was imported from. It holds even when the entry stays.
    Restoration restoration;
    /// The other clients that listed the entry, or why the entry stays.
    Result<clients::Removal> uninstalled;
    /// As it was, once it is gone. The caller erases its tokens.
    std::optional<Entry> entry;
};

/// Gives imported servers back, deletes the entry and its log, and uninstalls it from every client.
Removed removeEntry(const QString& name);

} // namespace bk::adoption
