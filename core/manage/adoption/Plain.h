// Writes an entry as a definition that a client can use without Bridgekeeper.
#pragma once

#include "base/protocol/Json.h"
#include "base/settings/Entry.h"
#include "manage/clients/Client.h"

namespace bk::adoption {

struct Plain {
    /// It holds the values that the entry itself holds, and none from the environment or a header file.
    Json definition;
    /// How it differs from the entry, each as the rest of a sentence that starts with the server's name.
    QStringList differences;
};

/// `launch` is the definition that it will replace, whose keys and variables stay. The error says why no client can do
/// by itself what the entry does. `original` is the definition that an import took, if there was one.
Result<Plain> plainFor(const Entry& entry, const clients::Client& client, const Json& launch = {},
                       const Json& original = {});

/// The variables that the user has given a definition of ours.
Json::Members addedVariables(const Json& launch);

} // namespace bk::adoption
