// Server URLs: which are acceptable, and how one is shown without its secrets.
#pragma once

#include "base/platform/Result.h"

#include <QUrl>

namespace bk {

/// Accepts https, and http on this machine or with `allowHttp`.
Result<QUrl> parseServerUrl(const QString& text, bool allowHttp);

/// With TLS or without.
bool isHttp(const QUrl& url);
bool isLoopback(const QUrl& url);
bool isSameOrigin(const QUrl& left, const QUrl& right);

/// Without user, password, query or fragment, and with keys in the path masked. It is for reading only.
QString displayUrl(const QUrl& url);
/// Has the log mask what displayUrl() leaves out.
void hideUrlSecrets(const QUrl& url);

} // namespace bk
