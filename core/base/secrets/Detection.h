// Decides which parts of a setting are secret, by its name and its shape.
#pragma once

#include <QStringList>

namespace bk::secrets {

/// The secret parts of a header's, variable's or flag's value. `name` is empty for a bare argument or URL.
/// A path, a package, a host, a number and one plain word have none, unless the name suggests a secret.
QStringList partsOf(const QString& name, const QString& value);

/// The secret parts of one word of a command, named by the flag before it or by what precedes its `=`.
QStringList partsOfArgument(const QStringList& command, qsizetype index);

} // namespace bk::secrets
