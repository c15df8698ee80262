// What `tools` and `call` share: a Probe of an entry that is opened first and closed however the command ends.
#pragma once

#include "app/cli/Command.h"
#include "manage/probe/Probe.h"

namespace bk::cli {

/// Runs `use` once the entry's server has answered. It ends the command with closeAndLeave().
Exit runProbe(const QString& entry, const std::function<void(Probe&)>& use);
void closeAndLeave(Probe& probe, Exit code);

} // namespace bk::cli
