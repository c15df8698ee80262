// Keeps `read_more` in a client's list of allowed tools for as long as the server runs through Bridgekeeper.
#pragma once

#include "base/protocol/Json.h"

namespace bk::adoption {

/// A definition with no such list, or an empty one, stays as it is.
Json withReadMoreAllowed(Json definition, const QString& entry);
/// The reverse. A list that had the name in `original` keeps it.
Json withoutReadMoreAllowed(Json definition, const QString& entry, const Json& original = {});

} // namespace bk::adoption
