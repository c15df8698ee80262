// What the commands that relay on their own stdio share.
#pragma once

#include "app/cli/Command.h"
#include "manage/worker/Backend.h"

namespace bk::cli {

/// Runs until the relay has finished, and drains it on SIGTERM. Then closes the backend.
Exit runRelay(Relay& relay, Backend* backend = nullptr);

/// Completes `entry` from the flags and relays to it, with no Supervisor.
Exit runStandalone(const Arguments& arguments, const Entry& entry);

} // namespace bk::cli
