// Every subcommand. Each is defined in the file of its name, or beside its sameNamed.
#pragma once

#include "app/cli/Command.h"

namespace bk::cli {

/// In the order of `--help`.
std::vector<Command> allCommands();

Command bridgeCommand();
Command wrapCommand();
Command adaptCommand();
Command connectCommand();
Command superviseCommand();
Command workerCommand();
Command trialCommand();
Command addCommand();
Command setCommand();
Command removeCommand();
Command enableCommand();
Command disableCommand();
Command restartCommand();
Command retryCommand();
Command loginCommand();
Command logoutCommand();
Command installCommand();
Command uninstallCommand();
Command configCommand();
Command importCommand();
Command ejectCommand();
Command repairCommand();
Command statusCommand();
Command logsCommand();
Command activityCommand();
Command doctorCommand();
Command pauseCommand();
Command resumeCommand();
Command autostartCommand();
Command completionsCommand();
Command completeCommand();
Command manpageCommand();
Command toolsCommand();
Command callCommand();
Command quitCommand();
Command manifestCommand();
Command demoCommand();

} // namespace bk::cli
