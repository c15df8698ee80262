#include "manage/doctor/SupervisorCheckup.h"

#include "base/platform/Files.h"
#include "base/platform/LocalSocket.h"
#include "base/platform/Paths.h"

namespace bk {
namespace {

/// Takes the steps that a starting Supervisor takes, and undoes them.
std::vector<Finding> supervisorStartProblems()
{
    const QString repairFolder =
        QString("Delete %1, or make it a folder that you own. It holds only locks and sockets.")
            .arg(paths::runFolder());
    const auto lock = FileLock::acquire(paths::supervisorLock(), 1s);
    if (!lock)
        return {{"none can start: " + lock.error(), repairFolder}};
    if (!*lock) {
        if (connectLocal(paths::controlSocket()))
            return {};
        return {{"one runs, but its socket cannot be reached", "End its process; a client then starts another."}};
    }
    if (const auto listener = LocalListener::listen(paths::controlSocket(), [](std::unique_ptr<Stream>) {}); !listener)
        return {{"none can start: " + listener.error(), repairFolder}};
    return {};
}

} // namespace

Checkup examineSupervisor(const Observer& observer)
{
    if (const qint64 pid = observer.status().supervisorPid; pid != 0)
        return {"Supervisor", QString("runs as process %1").arg(pid)};
    if (observer.isAttached())
        return {"Supervisor", {}, {{"it does not answer", "It may be stopped or stuck. End its process."}}};
    return {"Supervisor", "starts when a client needs it", supervisorStartProblems()};
}

} // namespace bk
