// Reads about other processes.
#include "base/platform/Native.h"
#include "base/platform/windows/Win32.h"

#include <psapi.h>
#include <tlhelp32.h>

namespace bk {
namespace {

Descriptor examine(qint64 pid)
{
    return win32::owned(::OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, static_cast<DWORD>(pid)));
}

/// 0 for a process that has ended, or is another user's.
quint64 birthOf(qint64 pid)
{
    const Descriptor process = examine(pid);
    FILETIME createdAt{};
    FILETIME ignored{};
    if (process)
        ::GetProcessTimes(win32::handleOf(process), &createdAt, &ignored, &ignored, &ignored);
    return quint64(createdAt.dwHighDateTime) << 32 | createdAt.dwLowDateTime;
}

} // namespace

/// The private bytes: memory that the process has committed and shares with no other.
qint64 native::footprintOf(qint64 pid)
{
    const Descriptor process = examine(pid);
    PROCESS_MEMORY_COUNTERS memory{};
    if (process)
        ::K32GetProcessMemoryInfo(win32::handleOf(process), &memory, sizeof memory);
    return static_cast<qint64>(memory.PagefileUsage);
}

/// A job has no number to ask by, so a process's group is itself and its descendants.
QMultiHash<qint64, qint64> native::pidsByGroup()
{
    struct Kin {
        qint64 parent = 0;
        quint64 createdAt = 0;
    };
    QHash<qint64, Kin> processes;
    const Descriptor list = win32::owned(::CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0));
    PROCESSENTRY32W entry{.dwSize = sizeof entry};
    for (bool found = list && ::Process32FirstW(win32::handleOf(list), &entry); found;
         found = ::Process32NextW(win32::handleOf(list), &entry))
        processes.insert(entry.th32ProcessID, {entry.th32ParentProcessID, birthOf(entry.th32ProcessID)});

    QMultiHash<qint64, qint64> members;
    for (const auto& [pid, own] : processes.asKeyValueRange()) {
        members.insert(pid, pid);
        // A parent's id may have passed to a younger process.
        for (Kin child = own, parent;
             (parent = processes.value(child.parent)).createdAt != 0 && parent.createdAt < child.createdAt;
             child = parent)
            members.insert(child.parent, pid);
    }
    return members;
}

} // namespace bk
