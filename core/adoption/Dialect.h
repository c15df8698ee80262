// How each client spells a server that it reaches by itself: the facts that only import and eject need.
#pragma once

#include "clients/Client.h"

namespace bk::adoption {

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
};

/// For null, the dialect of a pasted definition, which may be meant for any client.
Dialect dialectOf(const clients::Client* client);

/// The first variable in `text` that the client would expand, in words that quote no secret; empty for none.
QString variableIn(const QString& text, const clients::Client* client);

} // namespace bk::adoption
