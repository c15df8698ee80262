// Whole-file reads, atomic writes, private folders and locks.
#pragma once

#include "base/platform/Descriptor.h"
#include "base/platform/Time.h"

#include <QFile>

#include <memory>
#include <optional>

namespace bk {

/// Creates the folder and its parents as needed; only the user may enter those it creates.
Result<> makePrivateFolder(const QString& path);

/// No value when the file does not exist. A file over `limit` bytes is refused unread.
Result<std::optional<QByteArray>> readFileIfPresent(const QString& path, qint64 limit);
Result<QByteArray> readFile(const QString& path, qint64 limit);

/// Replaces the file in one step, with one that only the user may read, creating its folder. A symlink is followed and
/// kept.
Result<> writePrivateFile(const QString& path, const QByteArray& bytes);

/// Replaces `to` in one step, and does not wait for the disk.
bool renameOver(const QString& from, const QString& to);

/// A private file to write and read, which is gone once it is closed or the process dies. Null after a failure.
std::unique_ptr<QFile> openNamelessFile(const QString& folder);

/// A file that is missing already is no error.
Result<> removeFile(const QString& path);

/// Differs once the file has been written or replaced. Empty for a file that is missing or has no content.
QByteArray fileIdentity(const QString& path);

/// Excludes other processes while it lives. The system releases it when its process dies, so it is never stale.
class FileLock {
public:
    /// Waits 10 s at most for another process, whose `activity` the error names, as in "writing the settings".
    static Result<FileLock> await(const QString& path, const QString& activity);
    /// No value when another process still holds the lock after `patience`.
    static Result<std::optional<FileLock>> acquire(const QString& path, Duration patience = 0ms);

private:
    explicit FileLock(Descriptor file) : file_(std::move(file)) {}

    Descriptor file_;
};

} // namespace bk
