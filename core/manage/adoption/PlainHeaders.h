// Writes an entry's headers for a client's config, with no value from the environment or from a header file.
#pragma once

#include "base/protocol/Json.h"
#include "base/settings/Headers.h"
#include "manage/clients/Client.h"

namespace bk::adoption {

struct PlainHeaders {
    Headers headers;
    /// Keys of the definition that name a header's variable, for a client that has such keys.
    Json variableKeys;
    /// What the user must set or fill in, each as the rest of a sentence that starts with the server's name.
    QStringList differences;
};

/// `importedVariables` names those of the entry's own variables that came from this config, and so may return to it.
PlainHeaders plainHeaders(const Options& options, const clients::Dialect& dialect,
                          const QStringList& importedVariables);

} // namespace bk::adoption
