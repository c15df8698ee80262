// Remembers what the first server in a config displaced, so that removing the last one can put it back.
// The config cannot tell: a missing file, a blank one, `{}` and an empty list of servers all end up the same.
#pragma once

#include "clients/JsonText.h"
#include "platform/UserFile.h"

namespace bk::clients {

/// Call before adding a server to a config that has none. `config` is `content`, parsed.
Result<> recordOrigin(const Client& client, const FileContent& content, const JsonText& config);

/// Takes out what install had to create, as far as it is still empty. `config` has just lost its last server.
Result<FileContent> restoreOrigin(const Client& client, const JsonText& config);

} // namespace bk::clients
