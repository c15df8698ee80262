// Reads a client's config, and changes it without losing what the client writes meanwhile.
#pragma once

#include "base/platform/UserFile.h"
#include "manage/clients/Client.h"

#include <functional>

namespace bk::clients {

/// Without its byte order mark, which Claude Desktop cannot read.
Result<FileContent> readConfig(const Client& client);

/// The config's new content, or no value to leave the file alone.
using Rewrite = std::optional<FileContent>;

/// Backs the config up and replaces it with what `edit` makes of it. Should the client write the file in between,
/// `edit` runs again on the new content.
Result<> editConfig(const Client& client, const std::function<Result<Rewrite>(const FileContent&)>& edit);

/// Holds the config as it was before each of the last ten edits.
QString backupFolder(const Client& client);

} // namespace bk::clients
