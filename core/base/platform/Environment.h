// Environment variables as lists of NAME=VALUE.
#pragma once

#include <QProcessEnvironment>

namespace bk {

/// Skips text that names no variable. Of repeated names the last counts.
inline QProcessEnvironment withAssignments(QProcessEnvironment environment, const QStringList& assignments)
{
    for (const QString& assignment : assignments) {
        if (assignment.indexOf('=') > 0)
            environment.insert(assignment.section('=', 0, 0), assignment.section('=', 1));
    }
    return environment;
}

} // namespace bk
