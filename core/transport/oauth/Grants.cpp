#include "transport/oauth/Grants.h"

#include "base/platform/Files.h"
#include "base/platform/Log.h"
#include "base/platform/Program.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QTextStream>

namespace bk::auth {
namespace {

constexpr const char* withoutSecret = "none";
constexpr const char* secretInHeader = "client_secret_basic";
constexpr const char* secretInBody = "client_secret_post";
constexpr qint64 maxSecretBytes = 64 << 10;
constexpr Duration maxRefreshLead = 30s;
constexpr Duration maxLifetime = 24h * 365;

/// Metadata that lists no method means Basic (RFC 8414).
QString methodWithSecret(const Authority& authority)
{
    return authority.authMethods.contains(secretInBody) ? secretInBody : secretInHeader;
}

Result<QString> secretOf(const Client& client, const Options& options)
{
    if (options.clientId.isEmpty() || options.clientSecretFile.isEmpty())
        return client.secret;
    return readFile(options.clientSecretFile, maxSecretBytes)
        .transform_error([](const QString& why) { return "--client-secret-file: " + why; })
        .and_then([&options](const QByteArray& bytes) -> Result<QString> {
            const QString secret = QTextStream(bytes).readAll().trimmed();
            if (secret.isEmpty())
                return fail(QString("--client-secret-file: %1 is empty").arg(options.clientSecretFile));
            log::addSecret(secret);
            return secret;
        });
}

void registerClient(Fetcher& fetcher, const Authority& authority, const QUrl& redirect, const QStringList& scopes,
                    const Completion<Client>& done)
{
    const bool mayBePublic = authority.authMethods.isEmpty() || authority.authMethods.contains(withoutSecret);
    const QString wanted = mayBePublic ? withoutSecret : methodWithSecret(authority);
    QJsonObject request{{"client_name", "Bridgekeeper"},
                        {"software_version", QString(program::version())},
                        {"application_type", "native"},
                        {"redirect_uris", QJsonArray{redirect.toString()}},
                        {"grant_types", QJsonArray{"authorization_code", "refresh_token"}},
                        {"response_types", QJsonArray{"code"}},
                        {"token_endpoint_auth_method", wanted}};
    if (!scopes.isEmpty())
        request["scope"] = scopes.join(' ');
    const auto read = [=](const Answer& answer) -> Result<Client> {
        Client client{answer.text("client_id"), answer.text("client_secret"), answer.text("token_endpoint_auth_method"),
                      static_cast<quint16>(redirect.port())};
        if (!answer.isSuccess() || client.id.isEmpty()) {
            if (authority.isGuessed && !answer.isTransient())
                return fail("the server publishes no OAuth metadata; if it takes a key, pass that with --header");
            return fail(
                QString("registration gave no client id: %1; if you have one, pass --client-id").arg(answer.summary));
        }
        if (client.secret.isEmpty())
            client.authMethod = withoutSecret;
        else if (client.authMethod.isEmpty())
            client.authMethod = authority.authMethods.isEmpty() ? secretInHeader : wanted;
        return client;
    };
    fetcher.post(authority.registrationEndpoint, {{"Content-Type", "application/json"}},
                 QJsonDocument(request).toJson(QJsonDocument::Compact),
                 [read, done](const Answer& answer) { done(read(answer)); });
}

GrantError::Kind kindOf(const Answer& answer)
{
    const QString error = answer.text("error");
    if (answer.isTransient() || error == "temporarily_unavailable")
        return GrantError::Kind::Transient;
    // GitHub has names of its own for both, and the Python SDK calls an unknown client unauthorized.
    if (error == "invalid_grant" || error == "bad_refresh_token")
        return GrantError::Kind::InvalidGrant;
    const bool isClientRefused = error == "invalid_client" || error == "incorrect_client_credentials"
                                 || error == "unauthorized_client" || answer.status == 401;
    return isClientRefused ? GrantError::Kind::InvalidClient : GrantError::Kind::Other;
}

Granted readTokens(Credentials credentials, const Answer& answer)
{
    const auto failWith = [&answer](const QString& why) { return std::unexpected(GrantError{kindOf(answer), why}); };
    const QString token = answer.text("access_token");
    if (!answer.isSuccess() || token.isEmpty())
        return failWith("no token was issued: " + answer.summary);
    const QString type = answer.text("token_type");
    const bool fitsAHeader = std::ranges::all_of(token, [](QChar c) { return c >= ' ' && c <= '~'; });
    if (!fitsAHeader || (!type.isEmpty() && type.compare("Bearer", Qt::CaseInsensitive) != 0))
        return failWith("the token that was issued is not a bearer token");

    credentials.accessToken = token;
    // A server that does not rotate refresh tokens sends no new one.
    if (const QString rotated = answer.text("refresh_token"); !rotated.isEmpty())
        credentials.refreshToken = rotated;
    credentials.refreshAt = {};
    if (const qint64 seconds = answer.json->value("expires_in").toVariant().toLongLong();
        seconds > 0 && seconds <= maxLifetime / 1s) {
        const Duration lifetime = 1s * seconds;
        const Duration lead = std::min(lifetime / 10, maxRefreshLead);
        credentials.refreshAt = QDateTime::currentDateTimeUtc().addMSecs((lifetime - lead).count());
    }
    credentials.hideSecrets();
    return credentials;
}

/// Whether the server may take the same secret when it is sent in the other way.
bool refusesAuthMethod(const Answer& answer)
{
    return kindOf(answer) == GrantError::Kind::InvalidClient || answer.text("error") == "invalid_request";
}

void postGrant(Fetcher& fetcher, const Credentials& credentials, const QString& secret, Form grant,
               Fetcher::Handler done)
{
    const Client& client = credentials.client;
    Headers headers{{"Content-Type", "application/x-www-form-urlencoded"}};
    grant["resource"] = credentials.resource;
    // The Python SDK looks for it here even with Basic.
    grant["client_id"] = client.id;
    if (client.authMethod == secretInHeader) {
        // RFC 6749, section 2.3.1: both are form-encoded first.
        const QByteArray pair = (QUrl::toPercentEncoding(client.id) + ':' + QUrl::toPercentEncoding(secret)).toBase64();
        log::addSecret(pair);
        headers.push_back({"Authorization", "Basic " + pair});
    } else if (client.authMethod == secretInBody) {
        grant["client_secret"] = secret;
    }
    fetcher.post(credentials.tokenEndpoint, headers, encodeForm(grant), std::move(done));
}

} // namespace

void identify(Fetcher& fetcher, const Authority& authority, const Client& registered, const QUrl& redirect,
              const QStringList& scopes, const Completion<Client>& done)
{
    const Options& options = fetcher.resource().options;
    if (!options.clientId.isEmpty()) {
        // A file that cannot be read is worth knowing about before the user has signed in.
        return done(secretOf({}, options).transform([&](const QString& secret) {
            return Client{.id = options.clientId,
                          .authMethod = secret.isEmpty() ? withoutSecret : methodWithSecret(authority)};
        }));
    }
    if (!options.clientMetadataUrl.isEmpty() && authority.readsClientMetadata)
        return done(Client{.id = options.clientMetadataUrl, .authMethod = withoutSecret});
    // A registration that has expired or been forgotten would fail in the browser, unseen by us.
    const auto orEarlier = [registered, redirect, done](const Result<Client>& client) {
        done(client || registered.port != redirect.port() ? client : registered);
    };
    if (!authority.registrationEndpoint.isEmpty())
        return registerClient(fetcher, authority, redirect, scopes, orEarlier);
    orEarlier(fail(QString("%1 does not register clients by itself; register one there, and pass --client-id and "
                           "--callback-port%2")
                       .arg(log::excerpt(authority.issuer),
                            authority.readsClientMetadata ? ", or pass --client-metadata-url" : "")));
}

void requestTokens(Fetcher& fetcher, const Credentials& credentials, const Form& grant,
                   const std::function<void(const Granted&)>& done)
{
    const auto secret = secretOf(credentials.client, fetcher.resource().options);
    if (!secret)
        return done(std::unexpected(GrantError{.message = secret.error()}));
    credentials.hideSecrets();
    postGrant(fetcher, credentials, *secret, grant, [=, &fetcher, secret = *secret](const Answer& first) {
        if (secret.isEmpty() || !refusesAuthMethod(first))
            return done(readTokens(credentials, first));
        // Metadata lists the methods of all clients, and a server may hold each client to one of them.
        Credentials other = credentials;
        other.client.authMethod = credentials.client.authMethod == secretInBody ? secretInHeader : secretInBody;
        postGrant(fetcher, other, secret, grant, [other, first, done](const Answer& second) {
            done(readTokens(other, refusesAuthMethod(second) ? first : second));
        });
    });
}

} // namespace bk::auth
