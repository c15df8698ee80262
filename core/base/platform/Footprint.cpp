#include "base/platform/Footprint.h"

#include "base/platform/Native.h"

#include <QSet>

#include <algorithm>

namespace bk {

std::vector<qint64> footprintsOf(std::span<const ProcessSet> sets)
{
    const bool hasGroups = std::ranges::any_of(sets, [](const ProcessSet& set) { return !set.groups.isEmpty(); });
    const auto members = hasGroups ? native::pidsByGroup() : QMultiHash<qint64, qint64>();
    std::vector<qint64> footprints;
    for (const ProcessSet& set : sets) {
        QList<qint64> pids = set.pids;
        for (const qint64 group : set.groups)
            pids += members.values(group);
        qint64& bytes = footprints.emplace_back();
        for (const qint64 pid : QSet<qint64>(pids.begin(), pids.end()))
            bytes += native::footprintOf(pid);
    }
    return footprints;
}

} // namespace bk
