// Puts a server's recorded definition back in place of ours.
#pragma once

#include "manage/adoption/Records.h"
#include "manage/clients/Config.h"

namespace bk::adoption {

/// The record of what this server replaced, under the name it has now or an earlier one. Null for a server that is
/// not ours or was merely installed. `records` are those of the config's file.
const Record* recordOf(const clients::Server& server, const clients::Config& config,
                       const std::vector<Record>& records);

/// Gives the same bytes as before the import, but for the keys and variables that the user has changed since.
Result<clients::Config> withOriginal(const clients::Config& config, const clients::Server& server,
                                     const Record& record);

} // namespace bk::adoption
