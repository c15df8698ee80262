#include "platform/Footprint.h"

#include <QDirIterator>
#include <QSet>

#include <unistd.h>

#include <algorithm>

namespace bk {
namespace {

qint64 proportionalSizeOf(qint64 pid)
{
    QFile rollup(QString("/proc/%1/smaps_rollup").arg(pid));
    if (!rollup.open(QFile::ReadOnly))
        return 0;
    const QByteArrayList words = rollup.readAll().simplified().split(' ');
    const qsizetype label = words.indexOf("Pss:");
    return label < 0 ? 0 : words.value(label + 1).toLongLong() * 1024;
}

QMultiHash<qint64, qint64> pidsByGroup()
{
    QMultiHash<qint64, qint64> members;
    for (QDirIterator folder("/proc"); folder.hasNext();) {
        if (const pid_t pid = folder.nextFileInfo().fileName().toInt(); pid > 0)
            members.insert(::getpgid(pid), pid);
    }
    return members;
}

} // namespace

std::vector<qint64> footprintsOf(std::span<const ProcessSet> sets)
{
    const bool hasGroups = std::ranges::any_of(sets, [](const ProcessSet& set) { return !set.groups.isEmpty(); });
    const auto members = hasGroups ? pidsByGroup() : QMultiHash<qint64, qint64>();
    std::vector<qint64> footprints;
    for (const ProcessSet& set : sets) {
        QList<qint64> pids = set.pids;
        for (const qint64 group : set.groups)
            pids += members.values(group);
        qint64& bytes = footprints.emplace_back();
        for (const qint64 pid : QSet<qint64>(pids.begin(), pids.end()))
            bytes += proportionalSizeOf(pid);
    }
    return footprints;
}

} // namespace bk
