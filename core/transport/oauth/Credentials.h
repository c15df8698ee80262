// All that a sign-in leaves behind. The client and the tokens belong to one issuer and one resource, and are kept
// with them so that they can go nowhere else.
#pragma once

#include <QDateTime>
#include <QStringList>
#include <QUrl>

namespace bk::auth {

struct Client {
    QString id;
    /// Only one that registration issued: the user's own stays in its file.
    QString secret;
    /// `none`, `client_secret_basic` or `client_secret_post`.
    QString authMethod;
    /// The port of the redirect that it was registered with; 0 for a client that we did not register.
    quint16 port = 0;
};

struct Credentials {
    QString issuer;
    QString resource;
    QUrl tokenEndpoint;
    Client client;
    /// Those that were asked for.
    QStringList scopes;
    QString accessToken;
    QString refreshToken;
    /// A little before the access token expires; invalid when that is unknown.
    QDateTime refreshAt;

    bool isRefreshDue() const;
    /// Has the log mask the tokens and the secret.
    void hideSecrets() const;

    QByteArray toBytes() const;
    /// What cannot be read counts as no sign-in.
    static Credentials fromBytes(const QByteArray& bytes);
};

} // namespace bk::auth
