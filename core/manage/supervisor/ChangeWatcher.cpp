#include "manage/supervisor/ChangeWatcher.h"

#include "base/platform/Files.h"
#include "base/platform/Log.h"
#include "base/platform/Paths.h"
#include "base/platform/Program.h"

#include <QFileInfo>

namespace bk {

ChangeWatcher::ChangeWatcher()
    : timer_([this] { check(); }), settings_(fileIdentity(paths::settingsFile())),
      program_(fileIdentity(program::path()))
{
    connect(&watcher_, &QFileSystemWatcher::fileChanged, this, &ChangeWatcher::checkSoon);
    connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, &ChangeWatcher::checkSoon);
    connect(&versionCheck_, &QProcess::finished, this, [this](int code, QProcess::ExitStatus status) {
        if (code == 0 && status == QProcess::NormalExit)
            emit programReplaced();
    });
    // A folder that is not there cannot be watched for its first file.
    if (const auto made = makePrivateFolder(QFileInfo(paths::settingsFile()).absolutePath()); !made)
        qCWarning(lcBridge).noquote() << made.error();
    watch();
}

void ChangeWatcher::checkSoon()
{
    // Editors and installers write in several steps.
    timer_.ensureStartedIn(200ms);
}

/// A watch ends with its file, so the folders are watched too, and the files again after each change.
void ChangeWatcher::watch()
{
    const QStringList watched = watcher_.files() + watcher_.directories();
    QStringList wanted;
    for (const QString& file : {paths::settingsFile(), program::path()})
        wanted << file << QFileInfo(file).absolutePath();
    // An upgrade may only point a linked folder at another version.
    for (QFileInfo step(program::path()); !step.isRoot(); step = QFileInfo(step.absolutePath())) {
        if (step.isSymLink())
            wanted << step.absolutePath();
    }
    wanted.removeDuplicates();
    for (const QString& path : std::as_const(wanted)) {
        if (!watched.contains(path) && QFileInfo::exists(path))
            watcher_.addPath(path);
    }
}

void ChangeWatcher::check()
{
    watch();
    // A file that is missing or empty is probably in the middle of being saved.
    if (const QByteArray now = fileIdentity(paths::settingsFile());
        !now.isEmpty() && std::exchange(settings_, now) != now)
        emit settingsChanged();
    if (versionCheck_.state() != QProcess::NotRunning)
        return checkSoon();
    if (const QByteArray now = fileIdentity(program::path()); !now.isEmpty() && std::exchange(program_, now) != now)
        versionCheck_.start(program::path(), {"--version"});
}

} // namespace bk
