// Reads a server's definition, in the shape of any client, as an entry.
#pragma once

#include "base/protocol/Json.h"
#include "base/settings/Entry.h"
#include "manage/clients/Client.h"

namespace bk::adoption {

/// The error says why no entry would behave the same, and quotes no secret. `client` decides which variables the
/// definition may rely on; it is null for a definition that is in no client's config.
Result<Entry> entryFrom(const QString& name, const Json& definition, const clients::Client* client = nullptr);

/// The definition without what its entry takes over: the keys that only the client understands.
Json clientsOwnKeys(const Json& definition);

/// Whether they differ in nothing but their names and the order of their variables and headers.
bool isSameServer(Entry left, Entry right);

/// The first variable in `text` that the client would expand, in words that quote no secret; empty for none.
QString variableIn(const QString& text, const clients::Client* client);

} // namespace bk::adoption
