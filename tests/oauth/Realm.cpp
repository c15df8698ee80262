#include "tests/oauth/Realm.h"

#include "base/protocol/Revision.h"
#include "transport/http/HttpTransfer.h"

#include <QCryptographicHash>
#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QTest>

namespace bk::test {
namespace {

QString challengeOf(const QString& verifier)
{
    return QCryptographicHash::hash(verifier.toUtf8(), QCryptographicHash::Sha256)
        .toBase64(QByteArray::Base64UrlEncoding | QByteArray::OmitTrailingEquals);
}

} // namespace

void respondWithJson(loopback::Exchange& exchange, int status, QJsonObject json, const QJsonObject& changes)
{
    for (const QString& key : changes.keys())
        json[key] = changes[key];
    exchange.respond(status, {{"Content-Type", "application/json"}}, QJsonDocument(json).toJson());
}

Json startHandshake(McpClient& client)
{
    return client.request(Method::Initialize, revision::ownHandshake().params());
}

Realm::Realm() : authority_([this](loopback::Exchange& exchange) { serve(exchange); })
{
    QVERIFY(authority_.listen());
    server.intercept = [this](const Message& message, loopback::Exchange& exchange) {
        return guard(message, exchange);
    };
    world.write("browser", "#!/bin/sh\necho \"$1\" >> \"$HOME/pages\"\n");
    QFile::setPermissions(world.pathOf("browser"), QFile::ReadOwner | QFile::ExeOwner);
    world.environment.insert("BROWSER", world.pathOf("browser"));
}

bool Realm::addEntry(const QStringList& flags)
{
    if (world.run(QStringList{"add", "docs", server.url()} + flags).code != 0)
        return false;
    world.start({"supervise"});
    return world.reaches("docs", State::NeedsLogin);
}

QStringList Realm::pages() const
{
    return QString(world.read("pages")).split('\n', Qt::SkipEmptyParts);
}

auth::Form Realm::nextPage()
{
    if (!eventually([this] { return pages().size() > pagesSeen_; }))
        return {};
    return auth::decodeForm(pages().at(pagesSeen_++).section('?', 1).toUtf8());
}

QString Realm::comeBack(const auth::Form& page, const auth::Form& changes)
{
    if (page.isEmpty())
        return {};
    const QString code = QString("secret-code-%1").arg(++issued_);
    pagesByCode_[code] = page;
    auth::Form query{{"code", code}, {"state", page["state"]}, {"iss", issuer()}};
    query.insert(changes);
    const QUrl url(page["redirect_uri"] + '?' + auth::encodeForm(query));
    const HttpTransfer visit(browser_, {.endpoint = Endpoint(url)}, [](HttpTransfer&) {});
    return eventually([&visit] { return visit.isFinished(); }) ? visit.body() + visit.errorText() : QString();
}

bool Realm::signIn(McpClient& client)
{
    const Json id = startHandshake(client);
    return consent() && client.replyTo(id).result();
}

bool Realm::guard(const Message& message, loopback::Exchange& exchange)
{
    if (exchange.request().path() == "/.well-known/oauth-protected-resource/mcp") {
        respondWithJson(exchange, 200,
                        {{"resource", server.url()},
                         {"authorization_servers", QJsonArray{issuer()}},
                         {"scopes_supported", QJsonArray{"read"}}},
                        resourceChanges);
        return true;
    }
    const QByteArray header = exchange.request().headers.value("authorization");
    if (refusesEveryToken || !scopesByToken_.contains(header)) {
        ++refusals;
        exchange.respond(401, {{"WWW-Authenticate", "Bearer"}}, "Unknown: " + header.mid(7));
        return true;
    }
    if (message.method() != Method::CallTool || scopesByToken_[header].split(' ').contains(callScope))
        return false;
    exchange.respond(403, {{"WWW-Authenticate", "Bearer error=insufficient_scope, scope=" + callScope.toUtf8()}});
    return true;
}

void Realm::serve(loopback::Exchange& exchange)
{
    if (intercept && intercept(exchange))
        return;
    const QString path = exchange.request().path();
    if (path == issuerPath + "/token")
        return issueTokens(exchange);
    if (path == issuerPath + "/register")
        return respondWithJson(exchange, 201, {{"client_id", QString("client-%1").arg(++registrations)}});
    if (path != issuerPath + "/.well-known/openid-configuration")
        return exchange.respond(404);
    if (!brokenMetadata.isEmpty())
        return exchange.respond(200, {}, brokenMetadata);
    respondWithJson(exchange, 200,
                    {{"issuer", issuer()},
                     {"authorization_endpoint", issuer() + "/authorize"},
                     {"token_endpoint", issuer() + "/token"},
                     {"registration_endpoint", issuer() + "/register"},
                     {"code_challenge_methods_supported", QJsonArray{"S256"}},
                     {"authorization_response_iss_parameter_supported", true}},
                    authorityChanges);
}

void Realm::issueTokens(loopback::Exchange& exchange)
{
    lastTokenRequest = exchange.request();
    if (tokenStatus != 200)
        return exchange.respond(tokenStatus);
    const auth::Form form = auth::decodeForm(exchange.request().body);
    QString scope;
    if (form["grant_type"] == "refresh_token") {
        ++refreshes;
        scope = scopesByRefreshToken_.take(form["refresh_token"]);
    } else {
        ++redemptions;
        const auth::Form page = pagesByCode_.take(form["code"]);
        if (page["code_challenge"] == challengeOf(form["code_verifier"])
            && page["redirect_uri"] == form["redirect_uri"])
            scope = page["scope"];
    }
    if (scope.isEmpty() || form["resource"] != expectedResource)
        return respondWithJson(exchange, 400, {{"error", "invalid_grant"}});
    const QString access = QString("secret-access-%1").arg(++issued_);
    const QString refresh = QString("secret-refresh-%1").arg(issued_);
    scopesByToken_["Bearer " + access.toUtf8()] = scopesByRefreshToken_[refresh] = scope;
    respondWithJson(exchange, 200,
                    {{"access_token", access},
                     {"token_type", "bearer"},
                     {"refresh_token", refresh},
                     {"expires_in", lifetimeSeconds}});
}

} // namespace bk::test
