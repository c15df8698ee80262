// What a server says about the token that it wants, in WWW-Authenticate (RFC 6750, RFC 9728).
#pragma once

#include <QStringList>

#include <optional>

namespace bk::auth {

struct Challenge {
    QString resourceMetadata;
    QStringList scopes;
    /// The token is good, but not for this request.
    bool wantsMoreScope = false;

    /// No value for a response that a sign-in would not change, such as a plain 403 or a demand for a password.
    static std::optional<Challenge> from(int status, const QByteArray& header);
};

QStringList scopesIn(const QString& text);
/// Keeps the order, and each scope once.
QStringList unionOf(QStringList scopes, const QStringList& more);

} // namespace bk::auth
