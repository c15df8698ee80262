// Every subcommand. Each is defined in the file of its name, or beside its twin.
#pragma once

#include "app/cli/Command.h"

namespace bk::cli {

Command demoCommand();

} // namespace bk::cli
