#include "manage/supervisor/LossWatcher.h"

#include "base/platform/Files.h"
#include "manage/clients/Installations.h"

#include <QFileInfo>

namespace bk {

LossWatcher::LossWatcher() : timer_([this] { look(); })
{
    // A client may empty its config before it fills it, and our own record follows an edit by a moment.
    const auto lookSoon = [this] { timer_.ensureStartedIn(500ms); };
    connect(&watcher_, &QFileSystemWatcher::fileChanged, this, lookSoon);
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, lookSoon);
    look();
}

QStringList LossWatcher::lostFrom(const QString& entry) const
{
    const auto found = losses_.find(entry);
    return found == losses_.end() ? QStringList() : found->second;
}

/// A watch ends with its file, so each is set anew. A missing file is awaited in the nearest folder that exists.
void LossWatcher::watch(const QStringList& files)
{
    if (const QStringList watched = watcher_.files() + watcher_.directories(); !watched.isEmpty())
        watcher_.removePaths(watched);
    for (QString path : files) {
        while (!QFileInfo::exists(path) && path != QFileInfo(path).path())
            path = QFileInfo(path).path();
        watcher_.addPath(path);
    }
}

void LossWatcher::look()
{
    QStringList files{clients::installationsFile()};
    // Taken before the record is read, so that a write in between is seen below.
    const QByteArray record = fileIdentity(files.front());
    for (const clients::Installation& installation : clients::installations())
        files += installation.file;
    files.removeDuplicates();
    watch(files);

    QByteArrayList identities;
    for (const QString& file : std::as_const(files))
        identities += fileIdentity(file);
    if (identities.front() != record)
        return timer_.startIn(0ms);
    if (std::exchange(identities_, identities) == identities)
        return;

    std::map<QString, QStringList> losses;
    for (const clients::Installation& lost : clients::lostInstallations()) {
        if (QStringList& ids = losses[lost.entry]; !ids.contains(lost.client->id))
            ids += lost.client->id;
    }
    if (std::exchange(losses_, losses) != losses)
        emit changed();
}

} // namespace bk
