// `quit`: ends the Supervisor and waits until it is gone.
#include "app/commands/Commands.h"
#include "app/commands/Orders.h"
#include "base/platform/Program.h"

namespace bk::cli {
namespace {

Exit runQuit(const Arguments& arguments)
{
    Observer observer;
    observer.attach();
    if (const auto answered = awaitStatus(observer); !answered)
        return refuse(answered.error());
    if (!observer.isAttached())
        return conclude({}, "No Supervisor is running.");

    const qint64 pid = observer.status().supervisorPid;
    const auto hasEnded = [pid] { return !program::isRunning(pid); };
    return conclude(quitSupervisor(observer, arguments.has(nowFlag.name), hasEnded), "The Supervisor has ended.");
}

} // namespace

Command quitCommand()
{
    return {"quit", "End the Supervisor and its workers, once the calls in flight are over", {nowFlag}, runQuit};
}

} // namespace bk::cli
