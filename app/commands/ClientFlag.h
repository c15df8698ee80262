// The --client flag of the commands that work on one client's config.
#pragma once

#include "app/cli/Command.h"
#include "manage/clients/Client.h"

namespace bk::cli {

/// Its help lists the ids.
Parameter clientFlag();
Result<const clients::Client*> chosenClient(const Arguments& arguments);

} // namespace bk::cli
