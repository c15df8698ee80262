// Reads about other processes from /proc.
#include "base/platform/Native.h"
#include "base/platform/Program.h"

#include <QDirIterator>

#include <unistd.h>

namespace bk {

bool program::isRunning(qint64 pid)
{
    QFile file(QString("/proc/%1/stat").arg(pid));
    if (!file.open(QIODevice::ReadOnly))
        return false;
    const QByteArray stat = file.readAll();
    return !stat.isEmpty() && !stat.sliced(stat.lastIndexOf(')')).startsWith(") Z");
}

/// The proportional set size: a page that n processes share counts 1/n for each of them.
qint64 native::footprintOf(qint64 pid)
{
    QFile rollup(QString("/proc/%1/smaps_rollup").arg(pid));
    if (!rollup.open(QFile::ReadOnly))
        return 0;
    const QByteArrayList words = rollup.readAll().simplified().split(' ');
    const qsizetype label = words.indexOf("Pss:");
    return label < 0 ? 0 : words.value(label + 1).toLongLong() * 1024;
}

QMultiHash<qint64, qint64> native::pidsByGroup()
{
    QMultiHash<qint64, qint64> members;
    for (QDirIterator folder("/proc"); folder.hasNext();) {
        if (const pid_t pid = folder.nextFileInfo().fileName().toInt(); pid > 0)
            members.insert(::getpgid(pid), pid);
    }
    return members;
}

} // namespace bk
