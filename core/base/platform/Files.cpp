#include "base/platform/Files.h"

#include "base/platform/BusyWait.h"
#include "base/platform/Native.h"

#include <QFileInfo>
#include <QSaveFile>
#include <QThread>

#include <filesystem>

namespace bk {

Result<> makePrivateFolder(const QString& path)
{
    const QFileInfo folder(path);
    if (folder.isDir())
        return {};
    if (auto parent = makePrivateFolder(folder.absolutePath()); !parent)
        return parent;
    if (!native::createPrivateFolder(path)) {
        const QString cause = qt_error_string();
        if (!QFileInfo(path).isDir())
            return fail(QString("cannot create the folder %1: %2").arg(path, cause));
    }
    return {};
}

Result<std::optional<QByteArray>> readFileIfPresent(const QString& path, qint64 limit)
{
    QFile file(path);
    if (!QFileInfo::exists(path))
        return std::nullopt;
    const auto tooLarge = [&] {
        return fail(QString("%1 is larger than the limit of %2 bytes").arg(path, QString::number(limit)));
    };
    if (file.size() > limit)
        return tooLarge();
    for (BusyWait wait; !file.open(QIODevice::ReadOnly) && wait.triesAgain();) {
    }
    // A pipe or a device has no size, and may have no end.
    const QByteArray bytes = !file.isOpen()        ? QByteArray()
                             : file.isSequential() ? file.read(limit + 1)
                                                   : file.readAll();
    if (bytes.size() > limit)
        return tooLarge();
    if (file.error() != QFile::NoError)
        return fail(QString("cannot read %1: %2").arg(path, file.errorString()));
    return bytes;
}

Result<QByteArray> readFile(const QString& path, qint64 limit)
{
    const auto bytes = readFileIfPresent(path, limit);
    if (!bytes)
        return fail(bytes.error());
    if (!*bytes)
        return fail(QString("%1 does not exist").arg(path));
    return **bytes;
}

Result<> writePrivateFile(const QString& path, const QByteArray& bytes)
{
    if (auto folder = makePrivateFolder(QFileInfo(path).absolutePath()); !folder)
        return folder;
    for (BusyWait wait;;) {
        QSaveFile file(path);
        // Qt 6.4's commit() overlooks a failure of its own last flush and of its sync.
        if (file.open(QIODevice::WriteOnly) && native::makePrivate(file) && file.write(bytes) == bytes.size()
            && file.flush() && native::syncToDisk(file) && file.commit())
            return {};
        const QString cause = file.error() == QFile::NoError ? qt_error_string() : file.errorString();
        if (file.error() != QFile::RenameError || !wait.triesAgain())
            return fail(QString("cannot write %1: %2").arg(path, cause));
    }
}

bool renameOver(const QString& from, const QString& to)
{
    std::error_code error;
    std::filesystem::rename(from.toStdU16String(), to.toStdU16String(), error);
    return !error;
}

Result<> removeFile(const QString& path)
{
    if (QFile file(path); file.exists() && !file.remove())
        return fail(QString("cannot remove %1: %2").arg(path, file.errorString()));
    return {};
}

Result<FileLock> FileLock::await(const QString& path, const QString& activity)
{
    return acquire(path, 10s).and_then([&activity](std::optional<FileLock> lock) -> Result<FileLock> {
        if (!lock)
            return fail(QString("another process has been %1 for 10 s; try again").arg(activity));
        return std::move(*lock);
    });
}

Result<std::optional<FileLock>> FileLock::acquire(const QString& path, Duration patience)
{
    if (auto folder = makePrivateFolder(QFileInfo(path).absolutePath()); !folder)
        return fail(folder.error());
    Descriptor file = native::openLockFile(path);
    if (!file)
        return fail(QString("cannot open %1: %2").arg(path, qt_error_string()));
    const Instant deadline = systemClock().now() + patience;
    for (auto lock = native::tryLock(file); lock != native::Locking::Taken; lock = native::tryLock(file)) {
        if (lock == native::Locking::Failed)
            return fail(QString("cannot lock %1: %2").arg(path, qt_error_string()));
        if (systemClock().now() >= deadline)
            return std::nullopt;
        QThread::msleep(2);
    }
    return FileLock(std::move(file));
}

} // namespace bk
