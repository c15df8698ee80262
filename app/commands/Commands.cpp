#include "app/commands/Commands.h"

namespace bk::cli {

std::vector<Command> allCommands()
{
    return {
        bridgeCommand(),   wrapCommand(),    adaptCommand(),     connectCommand(),   superviseCommand(),
        workerCommand(),   trialCommand(),   addCommand(),       setCommand(),       removeCommand(),
        enableCommand(),   disableCommand(), restartCommand(),   retryCommand(),     loginCommand(),
        logoutCommand(),   installCommand(), uninstallCommand(), configCommand(),    importCommand(),
        ejectCommand(),    repairCommand(),  statusCommand(),    logsCommand(),      toolsCommand(),
        callCommand(),     quitCommand(),    manifestCommand(),  demoCommand(),      doctorCommand(),
        activityCommand(), pauseCommand(),   resumeCommand(),    autostartCommand(), completionsCommand(),
        completeCommand(), manpageCommand(),
    };
}

} // namespace bk::cli
