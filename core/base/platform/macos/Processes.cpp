// Asks libproc about other processes.
#include "base/platform/Native.h"
#include "base/platform/Program.h"

#include <libproc.h>

#include <vector>

namespace bk {

/// With 0 as its argument, the call does not find a process that has exited and awaits its parent.
bool program::isRunning(qint64 pid)
{
    proc_bsdshortinfo info{};
    return ::proc_pidinfo(static_cast<pid_t>(pid), PROC_PIDT_SHORTBSDINFO, 0, &info, sizeof info) > 0;
}

/// The physical footprint, which Activity Monitor shows as Memory.
qint64 native::footprintOf(qint64 pid)
{
    rusage_info_v0 usage{};
    if (::proc_pid_rusage(static_cast<pid_t>(pid), RUSAGE_INFO_V0, reinterpret_cast<rusage_info_t*>(&usage)) != 0)
        return 0;
    return usage.ri_proc_exit_abstime == 0 ? static_cast<qint64>(usage.ri_phys_footprint) : 0;
}

QMultiHash<qint64, qint64> native::pidsByGroup()
{
    // The first answer leaves room for processes that start before the second.
    std::vector<pid_t> pids(static_cast<size_t>(std::max(0, ::proc_listallpids(nullptr, 0))));
    ::proc_listallpids(pids.data(), static_cast<int>(std::span(pids).size_bytes()));
    QMultiHash<qint64, qint64> members;
    for (const pid_t pid : pids) {
        if (pid > 0)
            members.insert(::getpgid(pid), pid);
    }
    return members;
}

} // namespace bk
