// What the commands that relay on their own stdio share.
#pragma once

#include "app/cli/Command.h"
#include "relay/Relay.h"

namespace bk::cli {

/// Runs until the relay has finished, and drains it on SIGTERM.
Exit runRelay(Relay& relay);

/// Completes `entry` from the flags and relays to it, with no Supervisor.
Exit runStandalone(const Arguments& arguments, const Entry& entry);

} // namespace bk::cli
