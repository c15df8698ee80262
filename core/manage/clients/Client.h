// The MCP clients that Bridgekeeper installs in and imports from. All that differs between them is in clientTable().
#pragma once

#include "base/platform/Result.h"
#include "base/platform/UserFolders.h"

#include <functional>
#include <span>
#include <vector>

namespace bk::clients {

/// What a client's parser accepts. Each kind of JSON allows all that the one before does.
enum class Syntax { Json, JsonWithComments, JsonWithTrailingCommas, Toml };

/// How a config refers to a variable of the client's environment.
enum class References {
    None,
    /// `${VAR}`
    Braced,
    /// `${env:VAR}`
    EnvPrefix,
    /// `bearer_token_env_var` and `env_http_headers`
    Keys,
};

/// How a client's config defines a server that the client reaches without Bridgekeeper.
struct Dialect {
    bool honoursFolder = false;
    /// Whether `command` may hold the arguments too.
    bool splitsCommand = false;
    /// Null for a client that starts only programs.
    const char* urlKey = "url";
    const char* headersKey = "headers";
    /// The `type` of each kind of remote server: empty when none is written, null for a kind it cannot reach.
    const char* httpType = "";
    const char* sseType = "";
    References references = References::None;
};

struct Client {
    /// The value of --client.
    const char* id;
    const char* name;
    /// Where the config is, whether or not it exists.
    std::function<QString(const UserFolders&)> locate;
    /// How many folders above the config the client's own folder is; 0 when the config has none.
    int ownFolderDepth = 1;
    /// The command that it puts on PATH, if any.
    const char* program = nullptr;
    Syntax syntax = Syntax::Json;
    /// The top-level member that holds the servers.
    const char* serversKey = "mcpServers";
    /// Its entries say `"type": "stdio"`.
    bool namesType = false;
    /// A regular expression for the variables that it expands in an entry's strings; null when it expands none.
    const char* variables = nullptr;
    /// A regular expression for a character that it refuses in a server's name, and the rule in words.
    const char* forbiddenInName = nullptr;
    const char* nameRule = nullptr;
    /// Its own writers hold a folder named `<config>.lock`.
    bool locksConfig = false;
    /// A sentence on what the user must do before the client sees a change; empty when it notices by itself.
    const char* afterEdit = "";
    Dialect dialect;
    /// Where its rules of the form `mcp__SERVER__TOOL` are, under `permissions`; empty when it has none.
    std::function<QString(const UserFolders&)> locateApprovals;

    QString configFile() const { return locate(UserFolders::current()); }
    /// The first part of `text` that this client would replace with a variable's value; empty when there is none.
    QString variableIn(const QString& text) const;
    /// The same client, with its config at `file` whatever the environment says.
    Client at(const QString& file) const;
};

std::span<const Client> clientTable();
QStringList clientIds();
/// Never null. The error lists the ids that exist.
Result<const Client*> findClient(const QString& id);
/// Those whose config, folder or command exists.
std::vector<const Client*> detectedClients();

} // namespace bk::clients
