#include "transport/oauth/Discovery.h"

#include "base/platform/Log.h"
#include "base/settings/Url.h"

namespace bk::auth {
namespace {

/// No value when none of the places has one.
using Document = std::optional<QJsonObject>;

QString withoutLastSlash(const QString& text)
{
    return text.endsWith('/') ? text.chopped(1) : text;
}

QString pathOf(const QUrl& url)
{
    return withoutLastSlash(url.path(QUrl::FullyEncoded));
}

QString originOf(const QUrl& url)
{
    return displayUrl(url.adjusted(QUrl::RemovePath));
}

QStringList textsIn(const QJsonValue& list)
{
    return list.isArray() ? list.toVariant().toStringList() : QStringList();
}

/// Only a missing document leads to the next URL. An outage or a broken document is an error.
void fetchFirst(Fetcher& fetcher, QStringList places, const Completion<Document>& done)
{
    places.removeDuplicates();
    if (places.isEmpty())
        return done(Document());
    fetcher.get(QUrl(places.first()), [&fetcher, places, done](const Answer& answer) {
        if (answer.isSuccess() && answer.json)
            done(answer.json);
        else if (answer.isTransient() || (answer.isSuccess() && !answer.isWebPage))
            done(fail("the metadata cannot be read: " + answer.summary));
        else
            fetchFirst(fetcher, places.sliced(1), done);
    });
}

QStringList placesOfIssuer(const QUrl& issuer)
{
    const QString origin = originOf(issuer);
    const QString path = pathOf(issuer);
    return {origin + "/.well-known/oauth-authorization-server" + path,
            origin + "/.well-known/openid-configuration" + path, origin + path + "/.well-known/openid-configuration"};
}

/// `authority` has the issuer that the document was fetched for.
Result<Authority> readAuthority(const Resource& server, Authority authority, const QJsonObject& metadata)
{
    // With and without its last slash, an issuer has the same well-known URLs.
    const QString issuer = metadata["issuer"].toString();
    if (withoutLastSlash(issuer) != withoutLastSlash(authority.issuer)) {
        return fail(QString("the metadata of %1 names another issuer, '%2', so it is not trusted")
                        .arg(log::excerpt(authority.issuer), log::excerpt(issuer)));
    }
    if (!textsIn(metadata["code_challenge_methods_supported"]).contains("S256"))
        return fail(QString("%1 does not offer PKCE with S256, which MCP requires").arg(log::excerpt(issuer)));
    for (const auto& [name, url] : {std::pair{"authorization_endpoint", &authority.authorizationEndpoint},
                                    {"token_endpoint", &authority.tokenEndpoint},
                                    {"registration_endpoint", &authority.registrationEndpoint}}) {
        const QString text = metadata[name].toString();
        if (const auto trusted = server.trusted(text, name))
            *url = *trusted;
        else if (url != &authority.registrationEndpoint || !text.isEmpty())
            return fail(trusted.error());
    }
    authority.issuer = issuer;
    authority.authMethods = textsIn(metadata["token_endpoint_auth_methods_supported"]);
    authority.readsClientMetadata = metadata["client_id_metadata_document_supported"].toBool();
    authority.promisesIss = metadata["authorization_response_iss_parameter_supported"].toBool();
    authority.offersOfflineAccess = textsIn(metadata["scopes_supported"]).contains("offline_access");
    return authority;
}

/// Gives the issuer, the resource and its scopes.
Result<Authority> readResource(const QUrl& server, const QJsonObject& metadata)
{
    const QString resource = metadata["resource"].toString();
    const QUrl named(resource);
    if (!isSameOrigin(server, named) || !(pathOf(server) + '/').startsWith(pathOf(named) + '/')) {
        return fail(QString("its metadata is about another resource, '%1', so it is not trusted")
                        .arg(log::excerpt(displayUrl(named))));
    }
    return Authority{.issuer = textsIn(metadata["authorization_servers"]).value(0),
                     .resource = resource,
                     .resourceScopes = textsIn(metadata["scopes_supported"])};
}

/// Before resource metadata, a server was its own authorization server.
Authority defaultsFor(const QUrl& server)
{
    const QString origin = originOf(server);
    return {.issuer = origin,
            .authorizationEndpoint = origin + "/authorize",
            .tokenEndpoint = origin + "/token",
            .registrationEndpoint = origin + "/register",
            .isGuessed = true,
            .resource = server.path() == "/"
                            ? origin
                            : server.toString(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment)};
}

void discoverIssuer(Fetcher& fetcher, const Authority& known, const Completion<Authority>& done)
{
    const auto issuer = fetcher.resource().trusted(known.issuer, "authorization server");
    if (!issuer)
        return done(fail(issuer.error()));
    fetchFirst(fetcher, placesOfIssuer(*issuer), [&fetcher, known, done](const Result<Document>& document) {
        done(document.and_then([&](const Document& metadata) -> Result<Authority> {
            const Authority asked{
                .issuer = known.issuer, .resource = known.resource, .resourceScopes = known.resourceScopes};
            if (metadata)
                return readAuthority(fetcher.resource(), asked, *metadata);
            if (known.isGuessed)
                return known;
            return fail(QString("its authorization server, %1, publishes no metadata").arg(log::excerpt(known.issuer)));
        }));
    });
}

} // namespace

void discover(Fetcher& fetcher, const Challenge& challenge, const Completion<Authority>& done)
{
    const QUrl server = fetcher.resource().endpoint.url();
    const QString root = originOf(server) + "/.well-known/oauth-protected-resource";
    const QString named = challenge.resourceMetadata;
    const QStringList places = named.isEmpty() ? QStringList{root + pathOf(server), root} : QStringList{named};
    const auto first = fetcher.resource().trusted(places.first(), "resource metadata");
    if (!first)
        return done(fail(first.error()));
    const QString shown = log::excerpt(displayUrl(*first));
    fetchFirst(fetcher, places, [=, &fetcher](const Result<Document>& document) {
        const auto known = document.and_then([&](const Document& metadata) -> Result<Authority> {
            if (metadata)
                return readResource(server, *metadata);
            if (named.isEmpty())
                return defaultsFor(server);
            return fail(QString("the resource metadata that it names, %1, is missing").arg(shown));
        });
        known ? discoverIssuer(fetcher, *known, done) : done(known);
    });
}

} // namespace bk::auth
