// Where Bridgekeeper keeps things. Only the user's home and BRIDGEKEEPER_HOME decide that: clients pass on little else.
#pragma once

#include "base/platform/System.h"

#include <QString>

namespace bk::paths {

inline constexpr const char* homeVariable = "BRIDGEKEEPER_HOME";
inline constexpr const char* userHomeVariable = thisSystem == System::Windows ? "USERPROFILE" : "HOME";

/// Follows `userHomeVariable`, as clients do. Qt ignores it on Windows.
QString userHome();
/// BRIDGEKEEPER_HOME as an absolute path; empty when it is not set.
QString customHome();

QString settingsFile();
/// For records that must last, such as backups.
QString stateFolder();
QString cacheFolder();
/// For sockets and locks.
QString runFolder();

QString supervisorLock();
QString controlSocket();
QString workerSocket(const QString& entry);
QString logFile(const QString& entry);
QString supervisorLogFile();

/// Whether this is a path, and not a bare name.
bool hasFolder(const QString& name);

/// A short, stable digest that is safe in a file name.
QString digest(const QByteArray& bytes);

} // namespace bk::paths
