// Reads text into Qt's JSON types, which serve for small documents whose layout does not matter.
#pragma once

#include <QJsonDocument>

namespace bk {

/// Null for text that is no JSON object or array. Unlike QJsonDocument::fromJson(), it keeps every string whole.
QJsonDocument qtDocument(const QByteArray& text);

/// Where Qt's parser stops and why, as in "line 3: missing name separator". Empty for text that it reads.
QString syntaxFault(const QByteArray& text);

} // namespace bk
