// A command as one line of text, the way a shell would split it. No shell ever runs it.
#pragma once

#include "platform/Result.h"

#include <QStringList>

namespace bk {

/// Understands single quotes, double quotes and backslashes. Nothing is expanded.
Result<QStringList> splitCommandLine(const QString& line);
/// The line that splits into these words.
QString joinCommandLine(const QStringList& words);

} // namespace bk
