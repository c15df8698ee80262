// Which local servers can be shared. A shared process runs in no client's folder, so it must not depend on one.
#pragma once

#include "base/settings/Entry.h"

namespace bk {

/// Whether the entry has no --cwd, and a relative path or $PWD in its command or variables.
bool dependsOnClientFolder(const Entry& entry);

/// Fails for an entry that has --shared and depends on its client's folder.
Result<> checkSharing(const Entry& entry);

} // namespace bk
