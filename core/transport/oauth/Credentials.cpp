#include "transport/oauth/Credentials.h"

#include "base/platform/Log.h"
#include "base/protocol/QtJson.h"
#include "transport/oauth/Challenge.h"

#include <QJsonObject>

namespace bk::auth {

bool Credentials::isRefreshDue() const
{
    return !refreshToken.isEmpty() && refreshAt.isValid() && QDateTime::currentDateTimeUtc() >= refreshAt;
}

void Credentials::hideSecrets() const
{
    for (const QString& secret : {accessToken, refreshToken, client.secret})
        log::addToken(secret);
}

QByteArray Credentials::toBytes() const
{
    return QJsonDocument({{"issuer", issuer},
                          {"resource", resource},
                          {"tokenEndpoint", tokenEndpoint.toString(QUrl::FullyEncoded)},
                          {"clientId", client.id},
                          {"clientSecret", client.secret},
                          {"authMethod", client.authMethod},
                          {"port", client.port},
                          {"scope", scopes.join(' ')},
                          {"accessToken", accessToken},
                          {"refreshToken", refreshToken},
                          {"refreshAt", refreshAt.toString(Qt::ISODateWithMs)}})
        .toJson(QJsonDocument::Compact);
}

Credentials Credentials::fromBytes(const QByteArray& bytes)
{
    const QJsonObject json = qtDocument(bytes).object();
    const auto text = [&json](const char* name) { return json[name].toString(); };
    return {.issuer = text("issuer"),
            .resource = text("resource"),
            .tokenEndpoint = text("tokenEndpoint"),
            .client = {text("clientId"), text("clientSecret"), text("authMethod"),
                       static_cast<quint16>(json["port"].toInt())},
            .scopes = scopesIn(text("scope")),
            .accessToken = text("accessToken"),
            .refreshToken = text("refreshToken"),
            .refreshAt = QDateTime::fromString(text("refreshAt"), Qt::ISODateWithMs)};
}

} // namespace bk::auth
