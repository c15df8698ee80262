// Remembers what the first server in a config displaced, so that removing the last one can put it back.
// The config cannot tell: a missing file, a blank one, `{}` and an empty list of servers all end up the same.
#pragma once

#include "base/platform/UserFile.h"
#include "manage/clients/Client.h"

namespace bk::clients {

/// Call before adding a server to a config that has none.
Result<> recordOrigin(const Client& client, const FileContent& content);

/// Takes out what install had to create, as far as it is still empty. `text` has just lost its last server.
Result<FileContent> restoreOrigin(const Client& client, const QByteArray& text);

} // namespace bk::clients
