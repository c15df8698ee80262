#include "transport/oauth/CodeFlow.h"

#include "base/platform/Log.h"
#include "transport/oauth/Issuer.h"

#include <QCryptographicHash>

namespace bk::auth {
namespace {

/// Adds the flag that may help to an authorization server's refusal. Providers agree on no codes for these faults.
QString withRemedy(const QString& refusal)
{
    const auto mentions = [&refusal](const char* words) { return refusal.contains(words, Qt::CaseInsensitive); };
    if (mentions("invalid_target") || mentions("resource parameter") || mentions("'resource'"))
        return refusal + "; pass the resource that it expects with --resource, or --resource none";
    if (mentions("scope") || mentions("offline"))
        return refusal + "; name the scopes that it allows with --scope";
    if (mentions("consent_required") || mentions("prompt"))
        return refusal + "; to ask for no new consent, pass --authorize-param prompt=";
    if (mentions("audience"))
        return refusal + "; name the API with --authorize-param audience=URI";
    return refusal;
}

} // namespace

CodeFlow::CodeFlow(HttpClient& client, const Resource& resource, Plan plan)
    : plan_(std::move(plan)), fetcher_(client, resource), redirect_([this](const Form& query) { redeem(query); }),
      deadline_([this] { finish(fail("it was not finished in the browser within " + formatDuration(consentTime))); })
{
}

void CodeFlow::start()
{
    discover(fetcher_, plan_.challenge, [this](const Result<Authority>& authority) {
        authority ? prepare(*authority) : finish(fail(authority.error()));
    });
}

void CodeFlow::prepare(const Authority& authority)
{
    authority_ = authority;
    const QString& before = plan_.previous.issuer;
    const bool hasMoved = !before.isEmpty() && before != authority.issuer;
    if (hasMoved && !plan_.isDeliberate && !fetcher_.resource().options.clientId.isEmpty()) {
        return finish(fail(QString("--client-id is registered with %1, but the server now names %2; "
                                   "if that is right, use `bridgekeeper login`")
                               .arg(log::excerpt(before), log::excerpt(authority.issuer))));
    }
    const Credentials earlier = hasMoved ? Credentials() : plan_.previous;
    credentials_ = {.issuer = authority.issuer,
                    .resource = authority.resource,
                    .tokenEndpoint = authority.tokenEndpoint,
                    .scopes = chooseScopes(earlier.scopes)};
    // A registration that lacks a scope fails in the browser, unseen by us.
    const Client registered = credentials_.scopes == earlier.scopes ? earlier.client : Client();
    if (const auto listening = listen(registered.port); !listening)
        return finish(fail(listening.error()));
    identify(fetcher_, authority, registered, redirect_.url(), credentials_.scopes,
             [this](const Result<Client>& client) {
                 client ? askForConsent(*client) : finish(fail(withRemedy(client.error())));
             });
}

QStringList CodeFlow::chooseScopes(const QStringList& earlier) const
{
    const Challenge& challenge = plan_.challenge;
    QStringList scopes = scopesIn(fetcher_.resource().options.scope);
    const bool addsOfflineAccess =
        authority_.provider == Provider::EntraId
        || (authority_.provider == Provider::Other && authority_.offersOfflineAccess && scopes.isEmpty());
    if (challenge.wantsMoreScope)
        scopes = unionOf(earlier + scopes, challenge.scopes);
    else if (scopes.isEmpty())
        scopes = unionOf(earlier, challenge.scopes.isEmpty() ? authority_.resourceScopes : challenge.scopes);
    // Alone, it would take the place of the server's default scopes.
    return addsOfflineAccess && !scopes.isEmpty() ? unionOf(scopes, {"offline_access"}) : scopes;
}

Result<> CodeFlow::listen(quint16 registeredPort)
{
    if (const quint16 chosen = fetcher_.resource().options.callbackPort.toUShort(); chosen != 0)
        return redirect_.listen(chosen).transform_error([](const QString& why) { return "--callback-port: " + why; });
    return redirect_.listen(registeredPort) ? Result<>() : redirect_.listen(0);
}

void CodeFlow::askForConsent(const Client& client)
{
    credentials_.client = client;
    const QByteArray digest = QCryptographicHash::hash(verifier_.toUtf8(), QCryptographicHash::Sha256);
    QUrl page = authority_.authorizationEndpoint;
    Form query = decodeForm(page.query(QUrl::FullyEncoded).toUtf8());
    query.insert({{"response_type", "code"},
                  {"client_id", client.id},
                  {"redirect_uri", redirect_.url().toString()},
                  {"state", redirect_.state()},
                  {"code_challenge", digest.toBase64(QByteArray::Base64UrlEncoding | QByteArray::OmitTrailingEquals)},
                  {"code_challenge_method", "S256"},
                  {"resource", credentials_.resource},
                  {"scope", credentials_.scopes.join(' ')}});
    // OpenID Connect Core, section 11: without this, offline_access is ignored.
    if (credentials_.scopes.contains("offline_access") && authority_.provider != Provider::EntraId)
        query["prompt"] = "consent";
    for (const QString& parameter : fetcher_.resource().options.authorizeParams)
        query[parameter.section('=', 0, 0)] = parameter.section('=', 1);
    page.setQuery(encodeForm(query));
    deadline_.startIn(consentTime);
    plan_.showPage(page);
}

Result<QString> CodeFlow::codeIn(const Form& response) const
{
    // RFC 9207. The issuer comes first: not even the error of a response from someone else may be shown.
    const QString issuer = log::excerpt(authority_.issuer);
    if (response.contains("iss") && !isResponseFrom(response["iss"], authority_.issuer))
        return fail(QString("the browser came back from another issuer than %1").arg(issuer));
    if (!response.contains("iss") && authority_.promisesIss)
        return fail(QString("the browser came back without the `iss` that %1 promises").arg(issuer));
    if (response.contains("error"))
        return fail(QString("%1 refused: %2")
                        .arg(issuer, withRemedy(describeRefusal(response["error"], response["error_description"]))));
    if (response["code"].isEmpty())
        return fail("the browser came back without a code");
    return response["code"];
}

void CodeFlow::redeem(const Form& response)
{
    deadline_.stop();
    const auto code = codeIn(response);
    if (!code)
        return finish(fail(code.error()));
    log::addToken(*code);
    requestTokens(fetcher_, credentials_,
                  {{"grant_type", "authorization_code"},
                   {"code", *code},
                   {"code_verifier", verifier_},
                   {"redirect_uri", redirect_.url().toString()}},
                  [this](const Granted& granted) {
                      finish(granted.transform_error(messageOf<GrantError>).transform_error(withRemedy));
                  });
}

void CodeFlow::finish(const Result<Credentials>& outcome)
{
    if (const auto done = std::exchange(plan_.done, {}))
        done(outcome);
}

} // namespace bk::auth
