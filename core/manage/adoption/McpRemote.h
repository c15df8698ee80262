// Translates between a bridge and a command line of the npm package mcp-remote.
#pragma once

#include "base/settings/Entry.h"
#include "base/settings/Headers.h"

namespace bk::adoption {

bool runsMcpRemote(const QStringList& command);

/// The bridge that does what this local entry's mcp-remote line does. The error names what a bridge cannot honour.
Result<Entry> bridgeFor(const Entry& local);

/// The local entry that does what this bridge does. The headers' values go in its variables, not on its command line.
Entry mcpRemoteFor(const Entry& bridge, const Headers& headers);

} // namespace bk::adoption
