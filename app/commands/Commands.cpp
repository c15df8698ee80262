#include "app/commands/Commands.h"

namespace bk::cli {

std::vector<Command> allCommands()
{
    // clang-format off
    return {
        addCommand(), setCommand(), removeCommand(), enableCommand(), disableCommand(), pauseCommand(),
        resumeCommand(), restartCommand(), retryCommand(), loginCommand(), logoutCommand(),
        installCommand(), uninstallCommand(), configCommand(), importCommand(), repairCommand(), ejectCommand(),
        statusCommand(), logsCommand(), activityCommand(), doctorCommand(), toolsCommand(), callCommand(),
        connectCommand(), bridgeCommand(), wrapCommand(), adaptCommand(),
        superviseCommand(), quitCommand(), autostartCommand(),
        manifestCommand(), demoCommand(), completionsCommand(),
        workerCommand(), trialCommand(), completeCommand(), manpageCommand(),
    };
    // clang-format on
}

} // namespace bk::cli
