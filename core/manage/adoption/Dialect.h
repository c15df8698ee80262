// How each client spells a server that it reaches by itself: the facts that only import and eject need.
#pragma once

#include "manage/clients/Client.h"

namespace bk::adoption {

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

struct Dialect {
    const char* client = "";
    bool honoursFolder = false;
    /// Whether `command` may hold the arguments too.
    bool splitsCommand = false;
    /// Null for a client that starts only programs.
    const char* urlKey = nullptr;
    const char* headersKey = "headers";
    /// The `type` of each kind of remote server: empty where it goes without saying, null for a kind it cannot reach.
    const char* httpType = "";
    const char* sseType = "";
    References references = References::None;
};

/// For null, the dialect of a pasted definition, which may be meant for any client.
Dialect dialectOf(const clients::Client* client);

/// The first variable in `text` that the client would expand, in words that quote no secret; empty for none.
QString variableIn(const QString& text, const clients::Client* client);

} // namespace bk::adoption
