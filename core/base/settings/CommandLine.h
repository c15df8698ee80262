// A command as one line of text, the way a shell would split it. No shell ever runs it.
#pragma once

#include "base/platform/Result.h"
#include "base/platform/System.h"

#include <QStringList>

namespace bk {

/// Understands single quotes, double quotes and backslashes. Nothing is expanded.
/// On Windows, whose paths are full of backslashes, they escape only a quote.
Result<QStringList> splitCommandLine(const QString& line, System system = thisSystem);
/// The line that splits into these words.
QString joinCommandLine(const QStringList& words);

} // namespace bk
