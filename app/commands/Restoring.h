// How a command reports the servers that it gave back to their clients.
#pragma once

#include "manage/adoption/Restore.h"

namespace bk::cli {

void printRestored(const adoption::Restored& restored);
/// Its errors go to stderr.
void printRestoration(const adoption::Restoration& restoration);

} // namespace bk::cli
