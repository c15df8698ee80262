// What a user can do about an entry's last error.
#pragma once

#include "ipc/Status.h"

namespace bk {

/// A sentence or two, with the command where there is one. Empty when nothing is wrong.
QString remedyFor(const EntryStatus& entry);

/// `bridgekeeper VERB NAME FLAGS` in backticks, with the name quoted for a shell.
QString commandFor(const char* verb, const QString& entry, const QString& flags = {});

} // namespace bk
