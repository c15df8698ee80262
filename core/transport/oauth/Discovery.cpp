#include "transport/oauth/Discovery.h"

#include "base/platform/Log.h"
#include "base/settings/Url.h"
#include "transport/oauth/Issuer.h"

namespace bk::auth {
namespace {

constexpr const char* noResource = "none";

/// Why no place had a usable document.
struct Miss {
    /// Empty when the document is simply missing.
    QString problem;
    /// One was found, and it is not acceptable.
    bool isRefusal = false;
};
using Found = std::expected<Authority, Miss>;

struct Search {
    QStringList places;
    /// JSON without this member is not the document.
    const char* member;
    std::function<Result<Authority>(const QJsonObject&)> read;
    Miss miss;
};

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

/// Goes on to the next place whatever the answer, and remembers the first thing that was wrong.
void findFirst(Fetcher& fetcher, Search search, const std::function<void(const Found&)>& done)
{
    if (search.places.isEmpty())
        return done(std::unexpected(search.miss));
    const QString place = search.places.first();
    search.places.removeAll(place);
    fetcher.get(QUrl(place), [&fetcher, search, done](const Answer& answer) mutable {
        if (answer.isSuccess() && answer.json && answer.json->contains(search.member)) {
            const auto authority = search.read(*answer.json);
            if (authority)
                return done(*authority);
            if (!search.miss.isRefusal)
                search.miss = {authority.error(), true};
        } else if (search.miss.problem.isEmpty()
                   && (answer.isTransient() || (answer.isSuccess() && !answer.isWebPage))) {
            search.miss.problem = "the metadata cannot be read: " + answer.summary;
        }
        findFirst(fetcher, search, done);
    });
}

QStringList placesOfIssuer(const QUrl& issuer)
{
    const QString origin = originOf(issuer);
    const QString path = pathOf(issuer);
    return {origin + "/.well-known/oauth-authorization-server" + path,
            origin + "/.well-known/openid-configuration" + path, origin + path + "/.well-known/openid-configuration"};
}

Result<> checkIssuer(const Options& options, const QString& asked, const QString& named)
{
    const bool isChosen = !options.issuer.isEmpty();
    if (isSameIssuer(named, options.issuer) || isAliasOf(named, isChosen ? options.issuer : asked))
        return {};
    return fail(QString("the metadata of %1 names another issuer, '%2'%3")
                    .arg(log::excerpt(asked), log::excerpt(named),
                         isChosen ? ", than --issuer does" : "; if you trust that one, pass it with --issuer"));
}

/// Both run under many host names, but always with these paths.
Provider providerOf(const Authority& authority)
{
    const QString path = authority.authorizationEndpoint.path();
    if (path.endsWith("/oauth2/v2.0/authorize") || authority.issuer.contains("/{tenantid}/"))
        return Provider::EntraId;
    const bool isKeycloak = path.endsWith("/protocol/openid-connect/auth") || authority.issuer.contains("/realms/");
    return isKeycloak ? Provider::Keycloak : Provider::Other;
}

/// `authority` has the issuer that the document was fetched for.
Result<Authority> readAuthority(const Resource& server, Authority authority, const QJsonObject& metadata)
{
    const QString issuer = metadata["issuer"].toString();
    if (issuer.isEmpty())
        return fail("the metadata names no issuer");
    if (const auto checked = checkIssuer(server.options, authority.issuer, issuer); !checked)
        return fail(checked.error());
    // Entra ID checks PKCE without listing it.
    if (const QStringList methods = textsIn(metadata["code_challenge_methods_supported"]);
        !methods.isEmpty() && !methods.contains("S256"))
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
    authority.provider = providerOf(authority);
    authority.authMethods = textsIn(metadata["token_endpoint_auth_methods_supported"]);
    authority.readsClientMetadata = metadata["client_id_metadata_document_supported"].toBool();
    authority.promisesIss = metadata["authorization_response_iss_parameter_supported"].toBool();
    authority.offersOfflineAccess = textsIn(metadata["scopes_supported"]).contains("offline_access");
    return authority;
}

/// Gives the issuer, the resource and its scopes.
Result<Authority> readResource(const Resource& server, const QJsonObject& metadata)
{
    const QUrl& url = server.endpoint.url();
    const Options& options = server.options;
    const QString resource = metadata["resource"].toString();
    const QUrl named(resource);
    const bool isOwn = isSameOrigin(url, named) && (pathOf(url) + '/').startsWith(pathOf(named) + '/');
    if (!isOwn && (options.resource.isEmpty() || options.resource == noResource)) {
        return fail(QString("its metadata is about another resource, '%1'; "
                            "if this server may have your token for that one, pass it with --resource")
                        .arg(log::excerpt(displayUrl(named))));
    }
    const QStringList issuers = textsIn(metadata["authorization_servers"]);
    const auto chosen = std::ranges::find_if(issuers, std::bind_front(isSameIssuer, options.issuer));
    return Authority{.issuer = chosen == issuers.end() ? issuers.value(0) : *chosen,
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

Authority withIndicator(Authority authority, const Options& options)
{
    if (!options.resource.isEmpty())
        authority.resource = options.resource == noResource ? QString() : options.resource;
    else if (authority.provider == Provider::EntraId)
        authority.resource.clear();
    return authority;
}

/// `problem` is what has gone wrong so far. The default endpoints are used only when nothing has.
void discoverIssuer(Fetcher& fetcher, Authority known, QString problem, const Completion<Authority>& done)
{
    const Resource& server = fetcher.resource();
    const QString& chosen = server.options.issuer;
    if (known.issuer.isEmpty()) {
        known.issuer = originOf(server.endpoint.url());
        problem = "its metadata names no authorization server; if you know it, pass --issuer";
    }
    QStringList places;
    for (const QString& name : chosen.isEmpty() ? QStringList{known.issuer} : QStringList{known.issuer, chosen}) {
        if (const auto issuer = server.trusted(name, "authorization server"))
            places += placesOfIssuer(*issuer);
        else
            problem = issuer.error();
    }
    const Authority asked{.issuer = known.issuer, .resource = known.resource, .resourceScopes = known.resourceScopes};
    const Search search{places, "issuer", std::bind_front(readAuthority, std::cref(server), asked), {problem}};
    findFirst(fetcher, search, [&server, known, done](const Found& found) {
        if (found)
            done(withIndicator(*found, server.options));
        else if (!found.error().problem.isEmpty())
            done(fail(found.error().problem));
        else if (known.isGuessed && server.options.issuer.isEmpty())
            done(withIndicator(known, server.options));
        else
            done(fail(QString("its authorization server, %1, publishes no metadata").arg(log::excerpt(known.issuer))));
    });
}

} // namespace

void discover(Fetcher& fetcher, const Challenge& challenge, const Completion<Authority>& done)
{
    const Resource& server = fetcher.resource();
    const QUrl url = server.endpoint.url();
    const QString root = originOf(url) + "/.well-known/oauth-protected-resource";
    Search search{{}, "resource", std::bind_front(readResource, std::cref(server))};
    for (const QString& place : {challenge.resourceMetadata, root + pathOf(url), root}) {
        if (const auto trusted = server.trusted(place, "resource metadata"))
            search.places += place;
        else if (!place.isEmpty() && search.miss.problem.isEmpty())
            search.miss.problem = trusted.error();
    }
    findFirst(fetcher, search, [&fetcher, url, named = QUrl(challenge.resourceMetadata), done](const Found& found) {
        if (found)
            return discoverIssuer(fetcher, *found, {}, done);
        QString problem = found.error().problem;
        if (found.error().isRefusal)
            return done(fail(problem));
        if (problem.isEmpty() && !named.isEmpty())
            problem =
                QString("the resource metadata that it names, %1, is missing").arg(log::excerpt(displayUrl(named)));
        discoverIssuer(fetcher, defaultsFor(url), problem, done);
    });
}

} // namespace bk::auth
