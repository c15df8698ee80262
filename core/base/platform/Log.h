// Sends Qt's log to stderr or to a rotated file, with secrets masked. Logging never blocks.
#pragma once

#include <QLoggingCategory>

namespace bk {

Q_DECLARE_LOGGING_CATEGORY(lcBridge)

namespace log {

void toStandardError();
/// Several processes may share the file. Past 1 MiB it takes the place of olderFile().
void toFile(const QString& path);
QString olderFile(const QString& path);

/// From now on `secret` is masked in the log and by masked(). Values under six characters are too common to mask.
void addSecret(const QString& secret);
/// The same for a secret that is replaced again and again. The 1,000 that were added last stay masked.
void addToken(const QString& token);
QString masked(QString text);

/// Someone else's words, fit for an error or a status: masked, on one line, and at most `limit` characters.
QString excerpt(const QString& text, qsizetype limit = 500);

} // namespace log
} // namespace bk
