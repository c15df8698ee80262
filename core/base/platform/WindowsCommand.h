// Writes a command as the one string that Windows passes to a program, so that each argument arrives as it is.
#pragma once

#include "base/platform/Result.h"

#include <QStringList>

namespace bk::windowsCommand {

/// For a program that splits its command line as the C runtime does.
QString lineFor(const QStringList& command);

/// Whether cmd.exe runs this file.
bool isScript(const QString& program);
/// For cmd.exe, and for the program to which the script hands `%*`. It must reach cmd.exe as the value of a
/// variable, since no quoting keeps `%` as text.
Result<QString> scriptLineFor(const QStringList& command);

} // namespace bk::windowsCommand
