// The processes that descend from this one, read from /proc. The soak signals and measures no others.
#pragma once

#include <QStringList>

#include <vector>

namespace bk::soak {

struct Descendant {
    qint64 pid = 0;
    /// Without the program's own name.
    QStringList arguments;
};

/// Has detached and orphaned processes become our children, so that none gets out of sight.
void adoptOrphans();
/// Those that live, and whose arguments begin with `arguments`.
std::vector<Descendant> descendants(const QStringList& arguments = {});
void sendSignal(qint64 pid, int number);

struct Usage {
    /// Resident and anonymous: the heap and the stacks.
    int kilobytes = 0;
    /// Its descriptors: TCP connections, files with no name, and the rest.
    int connections = 0;
    int storedResults = 0;
    int otherDescriptors = 0;
};

Usage usageOf(qint64 pid);

} // namespace bk::soak
