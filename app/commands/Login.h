// The part that sign-in plays in commands other than `login` and `logout`. Each function waits for its outcome.
#pragma once

#include "app/cli/Command.h"

namespace bk::cli {

/// For an entry that was just added: signs in if the server needs it. The entry stands either way.
Exit signInIfNeeded(const Entry& entry);
/// For an entry that was just removed: erases its tokens, unless another entry uses them. Warns when it fails.
bool forgetTokensOf(const Entry& entry);
Result<> forgetAllTokens();

} // namespace bk::cli
