// Makes a QProcess run a command exactly, be it a program or a script.
#pragma once

#include "base/platform/Result.h"

#include <QProcess>

namespace bk::win32 {

/// Call once `process` has its environment. `adjust` has the last word on how the process is created.
Result<> setCommand(QProcess& process, const QStringList& command, QProcess::CreateProcessArgumentModifier adjust);

} // namespace bk::win32
