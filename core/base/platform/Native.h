// What each system supplies to the portable files of this folder. Nothing outside the folder includes it.
#pragma once

#include "base/platform/Descriptor.h"
#include "base/platform/Time.h"

#include <QFileDevice>
#include <QMultiHash>
#include <QProcess>

#include <functional>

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
/// Only the user may read or write the open file from now on.
bool makePrivate(QFileDevice& file);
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
/// One read. A pipe is waited for only so long; empty when nothing has come by then.
QByteArray readStandardInput(qsizetype limit, Duration pipeTimeout);

/// `ours` suits a Stream, and `theirs` a child or a thread. Both are empty after a failure.
struct Pipe {
    Descriptor ours;
    Descriptor theirs;
};
enum class Flow { ToUs, FromUs };
Pipe openPipe(Flow flow);
/// Counts the bytes left in a pipe, and takes them out, so that no process can read them after all.
/// 0 unless all of them were ours to take, since they are then not known to be the end of what was written.
qint64 takeUnread(Descriptor pipe);

/// Tells when the running process has closed its stdin, of which `readEnd` is our copy. Only Linux can see that.
void watchInput(QProcess& process, Descriptor& readEnd, std::function<void()> onClosed);

/// The programs that open an address on the desktop, best first. None when `environment` has no desktop.
QList<QStringList> desktopOpeners(const QProcessEnvironment& environment);

/// In bytes; 0 for a process that has ended.
qint64 footprintOf(qint64 pid);
QMultiHash<qint64, qint64> pidsByGroup();

void preferHugePages(QByteArray& buffer);

} // namespace bk::native
