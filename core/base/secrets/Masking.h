// Takes known secrets out of a text, in each form in which a program may print them.
#pragma once

#include <QStringList>

namespace bk::secrets {

/// The secret and each of its lines: as they are, escaped for JSON or a URL, and in base64 as a Basic header has them.
QStringList formsOf(const QString& secret);

/// Puts `***` in place of each stretch that the secrets cover. Call it before the text is cut.
QString masked(QString text, const QStringList& secrets);

} // namespace bk::secrets
