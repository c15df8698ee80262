// Figures and reasons as errors and summaries write them. They are in English whatever the locale, since a model may
// be the reader.
#pragma once

#include <QString>

namespace bk {

/// As in "1,200".
QString grouped(qint64 number);
/// As in "1,200 records".
QString counted(qint64 count, const char* noun);
/// As in "2.1 MB".
QString sizeInWords(qint64 bytes);
/// The reason after a colon; empty when there is none.
QString because(const QString& reason);
/// As in "line 3: why".
QString atLine(const QByteArray& text, qsizetype offset, const QString& why);

} // namespace bk
