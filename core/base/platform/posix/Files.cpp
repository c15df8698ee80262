#include "base/platform/Files.h"

#include "base/platform/Native.h"
#include "base/platform/posix/Posix.h"

#include <QTemporaryFile>

#include <fcntl.h>
#include <sys/file.h>

namespace bk {
namespace {

constexpr mode_t privateMode = S_IRUSR | S_IWUSR;

Descriptor openPrivateFile(const QString& path, int flags)
{
    return Descriptor(::open(QFile::encodeName(path).constData(), flags | O_CREAT | O_CLOEXEC, privateMode));
}

} // namespace

QByteArray fileIdentity(const QString& path)
{
    struct stat file{};
    if (::stat(QFile::encodeName(path).constData(), &file) != 0 || file.st_size == 0)
        return {};
    const timespec changed = posix::changeTimeOf(file);
    return QByteArray::number(qint64(file.st_ino)) + ' ' + QByteArray::number(qint64(changed.tv_sec)) + '.'
           + QByteArray::number(qint64(changed.tv_nsec));
}

std::unique_ptr<QFile> openNamelessFile(const QString& folder)
{
    auto file = std::make_unique<QTemporaryFile>(folder + "/nameless");
    file->setAutoRemove(false);
    return file->open() && QFile::remove(file->fileName()) ? std::move(file) : nullptr;
}

bool native::createPrivateFolder(const QString& path)
{
    return ::mkdir(QFile::encodeName(path).constData(), S_IRWXU) == 0;
}

bool native::makePrivate(QFileDevice& file)
{
    return ::fchmod(file.handle(), privateMode) == 0;
}

bool native::inheritAccess(QFileDevice& file)
{
    struct stat old{};
    const bool exists = ::stat(QFile::encodeName(file.fileName()).constData(), &old) == 0;
    // Only root may give a file away; for anyone else it becomes their own, as with any editor.
    if (exists)
        std::ignore = ::fchown(file.handle(), old.st_uid, old.st_gid);
    return ::fchmod(file.handle(), exists ? old.st_mode & ALLPERMS : privateMode) == 0;
}

Descriptor native::openLockFile(const QString& path)
{
    return openPrivateFile(path, O_RDWR);
}

native::Locking native::tryLock(const Descriptor& file)
{
    if (::flock(file.get(), LOCK_EX | LOCK_NB) == 0)
        return Locking::Taken;
    return errno == EWOULDBLOCK ? Locking::Busy : Locking::Failed;
}

qint64 native::appendToFile(const QString& path, const QByteArray& bytes)
{
    const Descriptor file = openPrivateFile(path, O_WRONLY | O_APPEND);
    const bool wrote = ::write(file.get(), bytes.constData(), static_cast<size_t>(bytes.size())) > 0;
    return wrote ? ::lseek(file.get(), 0, SEEK_CUR) : 0;
}

} // namespace bk
