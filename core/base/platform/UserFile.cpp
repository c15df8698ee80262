#include "base/platform/UserFile.h"

#include "base/platform/BusyWait.h"
#include "base/platform/Bytes.h"
#include "base/platform/Files.h"
#include "base/platform/Native.h"

#include <QFileInfo>
#include <QSaveFile>

#include <filesystem>

namespace bk {
namespace {

/// Follows links, also one whose target does not exist yet. Qt would resolve `..` in a link by its text alone.
Result<QString> endOfLinks(const QString& path)
{
    namespace fs = std::filesystem;
    constexpr int maxLinks = 40;
    fs::path end = path.toStdU16String();
    std::error_code error;
    for (int followed = 0; followed < maxLinks && fs::is_symlink(end, error); ++followed)
        end = end.parent_path() / fs::read_symlink(end, error);
    end = fs::weakly_canonical(end, error);
    if (error)
        return fail(QString("cannot reach %1: %2").arg(path, QString::fromStdString(error.message())));
    return QString::fromStdU16String(end.generic_u16string());
}

/// Gives the open file its content, and the owner and mode of the file that it will replace.
bool stage(QSaveFile& file, const QByteArray& bytes)
{
    // Syncing here keeps the slow part of commit() out of the gap between the comparison and the rename.
    return native::inheritAccess(file) && file.write(bytes) == bytes.size() && file.flush() && native::syncToDisk(file);
}

} // namespace

Result<FileContent> readUserFile(const QString& path, qint64 limit)
{
    return endOfLinks(path).and_then([limit](const QString& target) { return readFileIfPresent(target, limit); });
}

FileContent withoutByteOrderMark(FileContent content)
{
    if (content && content->startsWith(byteOrderMark))
        content->remove(0, byteOrderMark.size());
    return content;
}

Result<bool> replaceUserFile(const QString& path, const FileContent& expected, const FileContent& replacement)
{
    const auto target = endOfLinks(path);
    if (!target)
        return fail(target.error());
    const QFileInfo info(*target);
    // The mode is asked as well, since root may write anything.
    if (info.exists() && !(info.isWritable() && info.permission(QFile::WriteOwner)))
        return fail(QString("%1 is read-only and was left as it is; make it writable, or edit it by hand").arg(path));
    if (auto folder = makePrivateFolder(info.absolutePath()); !folder)
        return fail(folder.error());

    const auto cannotWrite = [&path](const QString& cause) {
        return fail(QString("cannot write %1: %2. It was left as it is").arg(path, cause));
    };
    for (BusyWait wait;;) {
        QSaveFile file(*target);
        if (replacement && !(file.open(QIODevice::WriteOnly) && stage(file, *replacement)))
            return cannotWrite(file.error() == QFile::NoError ? qt_error_string() : file.errorString());
        if (const auto now = readFileIfPresent(*target, expected ? expected->size() : 0); !now || *now != expected)
            return false;
        QFile existing(*target);
        if (replacement ? file.commit() : !expected || existing.remove())
            return true;
        if (!wait.triesAgain())
            return cannotWrite(replacement ? file.errorString() : existing.errorString());
    }
}

} // namespace bk
