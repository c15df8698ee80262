// The fields of a query, or of an application/x-www-form-urlencoded body.
#pragma once

#include <QMap>
#include <QString>

namespace bk::auth {

using Form = QMap<QString, QString>;

/// Leaves out fields that are empty.
QByteArray encodeForm(const Form& form);
Form decodeForm(QByteArray text);

} // namespace bk::auth
