// What each system supplies to the portable files of this folder. Nothing outside the folder includes it.
#pragma once

#include "platform/Descriptor.h"

#include <QFileDevice>
#include <QMultiHash>
#include <QProcessEnvironment>

#include <optional>
#include <span>
#include <string_view>

namespace bk::native {

/// Each is relative to the user's home, and starts with a slash.
struct OwnFolders {
    const char* settings;
    const char* state;
    const char* cache;
    const char* logs;
};
OwnFolders ownFolders();

// After false, or an empty descriptor, qt_error_string() gives the cause.

/// Creates one folder, which only the user may enter.
bool createPrivateFolder(const QString& path);
/// Gives the open file the owner and mode of the file that it will replace. A new one becomes private.
bool inheritAccess(QFileDevice& file);
/// Returns once the flushed file would survive a power cut.
bool syncToDisk(QFileDevice& file);
Descriptor openLockFile(const QString& path);

enum class Locking { Taken, Busy, Failed };
Locking tryLock(const Descriptor& file);

/// Appends in one step to a private file that other processes may be appending to. Returns its new size, or 0.
qint64 appendToFile(const QString& path, const QByteArray& bytes);
/// Never blocks: what stderr cannot take is dropped.
void offerToStandardError(const QByteArray& bytes);

/// How many bytes moved, which is 0 when the other side is not ready. No value once it has gone.
using Transfer = std::optional<size_t>;
inline constexpr size_t mostParts = 64;
Transfer readSome(const Descriptor& input, std::span<char> buffer);
Transfer writeSome(qintptr output, std::span<const std::string_view> parts);
qsizetype unreadBytes(const Descriptor& input);

/// The programs that open an address on the desktop, best first. None when `environment` has no desktop.
QList<QStringList> desktopOpeners(const QProcessEnvironment& environment);

/// In bytes; 0 for a process that has ended.
qint64 footprintOf(qint64 pid);
QMultiHash<qint64, qint64> pidsByGroup();

void preferHugePages(QByteArray& buffer);

} // namespace bk::native
