// Makes a QProcess run a command exactly, be it a program or a script.
#pragma once

#include "base/platform/Result.h"

#include <QProcess>

namespace bk::win32 {

/// Call once `process` has its environment. `adjust` may change the creation arguments last.
Result<> setCommand(QProcess& process, const QStringList& command, QProcess::CreateProcessArgumentModifier adjust);

} // namespace bk::win32
