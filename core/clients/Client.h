// The MCP clients that Bridgekeeper can install an entry in. All that differs between them is in clientTable().
#pragma once

#include "platform/Result.h"

#include <span>

namespace bk::clients {

/// What a client's parser accepts. Each allows all that the one before does.
enum class Syntax { Json, JsonWithComments, JsonWithTrailingCommas };

struct Client {
    /// The value of --client.
    const char* id;
    const char* name;
    /// Where the config is for this user, whether or not it exists.
    QString (*configFile)();
    Syntax syntax;
    /// The top-level member that holds the servers.
    const char* serversKey;
    /// A sentence on what the user must do before the client sees a change; empty when it notices by itself.
    const char* afterEdit;
};

std::span<const Client> clientTable();
/// Never null. The error lists the ids that exist.
Result<const Client*> findClient(const QString& id);

} // namespace bk::clients
