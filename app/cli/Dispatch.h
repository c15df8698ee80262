// Turns a command line into a call of one Command.
#pragma once

#include "app/cli/Command.h"

namespace bk::cli {

/// `words` leave out the program's own name.
Exit dispatch(const std::vector<Command>& commands, QStringList words);

} // namespace bk::cli
