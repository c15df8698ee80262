// `quit`: ends the Supervisor and waits until it is gone.
#include "app/commands/Commands.h"
#include "app/commands/Orders.h"
#include "base/platform/Program.h"

namespace bk::cli {
namespace {

constexpr Duration quitPatience = 10s;

Exit runQuit(const Arguments& /*arguments*/)
{
    const Instant deadline = systemClock().now() + quitPatience;
    Observer observer;
    observer.attach();
    if (const auto answered = awaitStatus(observer); !answered)
        return refuse(answered.error());
    if (!observer.isAttached())
        return conclude({}, "No Supervisor is running.");

    const qint64 pid = observer.status().supervisorPid;
    observer.order({control::Verb::Quit});
    if (!waitUntil([pid] { return !program::isRunning(pid); }, deadline - systemClock().now())) {
        return refuse(QString("the Supervisor has not ended after %1; end process %2 by hand")
                          .arg(formatDuration(quitPatience), QString::number(pid)));
    }
    return conclude({}, "The Supervisor has ended.");
}

} // namespace

Command quitCommand()
{
    return {"quit", "End the Supervisor and its workers", {}, runQuit};
}

} // namespace bk::cli
