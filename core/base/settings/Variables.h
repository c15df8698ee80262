// The environment that an entry sees, and ${VAR} in its text.
#pragma once

#include "base/settings/Options.h"

#include <QProcessEnvironment>

namespace bk {

/// This process's environment, then the entry's own variables.
QProcessEnvironment environmentFor(const Options& options);

/// Matches `${VAR}` and `${VAR:-default}`, and captures the name and the default.
const QRegularExpression& variableReference();

/// Expands `${VAR}` and `${VAR:-default}`, once: a value is never expanded again. An unset variable is an error.
Result<QString> expandVariables(const QString& text, const QProcessEnvironment& environment);

} // namespace bk
