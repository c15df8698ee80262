// A file that belongs to the user: an editor may have saved it, and another program may be writing it too.
#pragma once

#include "base/platform/Result.h"

#include <QByteArray>

#include <optional>

namespace bk {

/// A file's bytes; no value stands for a missing file.
using FileContent = std::optional<QByteArray>;

/// A symlink whose target does not exist yet counts as a missing file.
Result<FileContent> readUserFile(const QString& path, qint64 limit);

FileContent withoutByteOrderMark(FileContent content);

/// Replaces, creates or deletes the file in one step, provided that it still holds `expected`; returns whether it did.
/// Mode, owner and symlinks survive, a new file is private, and a read-only file is an error.
Result<bool> replaceUserFile(const QString& path, const FileContent& expected, const FileContent& replacement);

} // namespace bk
