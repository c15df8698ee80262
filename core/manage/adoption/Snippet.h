// Reads the piece of a client's config that a server's README offers for pasting.
#pragma once

#include "base/settings/Entry.h"

#include <vector>

namespace bk::adoption {

struct PastedServer {
    /// Empty for a single definition, whose entry then has no name either.
    QString name;
    Result<Entry> entry;
};

/// Takes an `mcpServers`, `servers` or `context_servers` object, a bare map of servers or a single definition, with
/// or without comments and the outer braces. The list is never empty.
Result<std::vector<PastedServer>> readSnippet(const QString& text);

} // namespace bk::adoption
