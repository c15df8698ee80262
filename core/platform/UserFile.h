// Replaces a file that belongs to the user, and that another program may be writing too.
#pragma once

#include "platform/Result.h"

#include <QByteArray>

#include <optional>

namespace bk {

/// A file's bytes; no value stands for a missing file.
using FileContent = std::optional<QByteArray>;

/// Replaces, creates or deletes the file in one step, provided that it still holds `expected`; returns whether it did.
/// Mode, owner and symlinks survive, a new file is private, and a read-only file is an error.
Result<bool> replaceUserFile(const QString& path, const FileContent& expected, const FileContent& replacement);

} // namespace bk
