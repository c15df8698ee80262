// Providers that bend the specification, each as its documentation or its users describe it.
#include "tests/oauth/Realm.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"
#include "transport/oauth/Issuer.h"

#include <QJsonArray>
#include <QTest>

namespace bk::test {

class ProviderTest : public QObject {
    Q_OBJECT
private slots:
    void entraIdGetsPkceAndOfflineAccessButNoResourceOrPrompt_data();
    void entraIdGetsPkceAndOfflineAccessButNoResourceOrPrompt();
    void atlassianNamesItsIssuerWithoutThePath();
    void keycloakIsNotAskedForOfflineAccess();
    void gitHubTakesTheSecretInTheBodyAndRefusesWith200();
    void auth0GetsItsAudience();
    void aClientIsHeldToOneWayOfSendingItsSecret_data();
    void aClientIsHeldToOneWayOfSendingItsSecret();
    void anIssuerOnAnotherOriginNeedsTheFlag();
    void theIssuerFlagAcceptsNoOtherIssuer();
    void onlyRelatedPathsOnOneOriginAreOneIssuer();
    void aRefusalNamesTheFlagThatHelps_data();
    void aRefusalNamesTheFlagThatHelps();
    void discoveryGoesOnAfterAnOddReply_data();
    void discoveryGoesOnAfterAnOddReply();
    void badFlagsAreUsageErrors();
};

namespace {

constexpr const char* tenantId = "0a1b2c3d-1111-2222-3333-444455556666";

/// Signs in, and gives the query of the page. It is empty unless a call then works, also after a refresh.
auth::Form signInAndRefresh(Realm& realm, const QStringList& flags, const auth::Form& response = {})
{
    McpClient& client = realm.bridge(flags);
    const Json id = startHandshake(client);
    const auth::Form page = realm.nextPage();
    if (!realm.comeBack(page, response).contains("Signed in") || !client.replyTo(id).result())
        return {};
    realm.expireTokens();
    return client.echo("hello") == "hello" && realm.refreshes == 1 ? page : auth::Form();
}

QString handshakeError(Realm& realm, const QStringList& flags = {})
{
    McpClient& client = realm.bridge(flags);
    return textOf(client.replyTo(startHandshake(client)));
}

QStringList ownClient(Realm& realm)
{
    realm.world.write("secret", "hunter-22");
    return {"--client-id", "mine", "--client-secret-file", "secret"};
}

const Suite<ProviderTest> providerSuite;

} // namespace

void ProviderTest::entraIdGetsPkceAndOfflineAccessButNoResourceOrPrompt_data()
{
    QTest::addColumn<QString>("asked");
    QTest::addColumn<QString>("named");
    QTest::newRow("any tenant") << "organizations" << "{tenantid}";
    QTest::newRow("a tenant by its domain") << "contoso.example" << tenantId;
    QTest::newRow("a tenant by its id") << tenantId << tenantId;
}

void ProviderTest::entraIdGetsPkceAndOfflineAccessButNoResourceOrPrompt()
{
    QFETCH(const QString, asked);
    QFETCH(const QString, named);
    Realm realm;
    const auto at = [&realm](const QString& tenant, const char* path) { return realm.origin() + '/' + tenant + path; };
    realm.issuerPath = '/' + asked + "/v2.0";
    realm.expectedResource.clear();
    realm.authorityChanges = {{"issuer", at(named, "/v2.0")},
                              {"authorization_endpoint", at(asked, "/oauth2/v2.0/authorize")},
                              {"registration_endpoint", QJsonValue()},
                              {"code_challenge_methods_supported", QJsonValue()},
                              {"scopes_supported", QJsonArray{"openid", "offline_access"}}};
    VERIFY_CONTAINS(handshakeError(realm), "--client-id");
    const auth::Form page =
        signInAndRefresh(realm, {"--client-id", "mine", "--scope", "read"}, {{"iss", at(tenantId, "/v2.0")}});
    QCOMPARE(page["code_challenge_method"], "S256");
    QCOMPARE(page["scope"], "read offline_access");
    QVERIFY(!page.contains("resource") && !page.contains("prompt"));
}

void ProviderTest::atlassianNamesItsIssuerWithoutThePath()
{
    Realm realm;
    realm.authorityChanges = {{"issuer", realm.origin()}, {"scopes_supported", QJsonArray{"offline_access"}}};
    const auth::Form page = signInAndRefresh(realm, {}, {{"iss", realm.origin()}});
    QCOMPARE(page["scope"], "read offline_access");
    QCOMPARE(page["prompt"], "consent");
}

void ProviderTest::keycloakIsNotAskedForOfflineAccess()
{
    Realm realm;
    realm.issuerPath = "/realms/work";
    realm.authorityChanges["scopes_supported"] = QJsonArray{"read", "offline_access"};
    const auth::Form page = signInAndRefresh(realm, {});
    QCOMPARE(page["scope"], "read");
    QVERIFY(!page.contains("prompt"));
}

void ProviderTest::gitHubTakesTheSecretInTheBodyAndRefusesWith200()
{
    Realm realm;
    realm.issuerPath = "/login/oauth";
    realm.authorityChanges["registration_endpoint"] = QJsonValue();
    bool isRevoked = false;
    realm.intercept = [&isRevoked](loopback::Exchange& exchange) {
        const auth::Form form = auth::decodeForm(exchange.request().body);
        if (form.contains("grant_type") && form["client_secret"] != "hunter-22")
            respondWithJson(exchange, 200, {{"error", "incorrect_client_credentials"}});
        else if (isRevoked && form.contains("refresh_token"))
            respondWithJson(exchange, 200, {{"error", "bad_refresh_token"}});
        else
            return false;
        return true;
    };
    QVERIFY(!signInAndRefresh(realm, ownClient(realm)).isEmpty());
    isRevoked = true;
    realm.expireTokens();
    QVERIFY(realm.signIn(realm.bridge(ownClient(realm))));
}

void ProviderTest::auth0GetsItsAudience()
{
    Realm realm;
    realm.authorityChanges = {{"issuer", realm.issuer() + '/'}, {"scopes_supported", QJsonArray{"offline_access"}}};
    realm.expectedResource = "urn:docs";
    const auth::Form page = signInAndRefresh(
        realm, {"--authorize-param", "audience=urn:a=b&c", "--authorize-param", "prompt=", "--resource", "urn:docs"},
        {{"iss", realm.issuer() + '/'}});
    QCOMPARE(page["audience"], "urn:a=b&c");
    QCOMPARE(page["resource"], "urn:docs");
    QCOMPARE(page["scope"], "read offline_access");
    QVERIFY(!page.contains("prompt"));
}

void ProviderTest::aClientIsHeldToOneWayOfSendingItsSecret_data()
{
    QTest::addColumn<bool>("isBasic");
    QTest::addColumn<int>("refusals");
    QTest::newRow("in the body") << false << 0;
    QTest::newRow("Basic, with the id in the body too") << true << 1;
}

/// As the Python SDK's authorization server does.
void ProviderTest::aClientIsHeldToOneWayOfSendingItsSecret()
{
    QFETCH(const bool, isBasic);
    Realm realm;
    realm.authorityChanges["token_endpoint_auth_methods_supported"] =
        QJsonArray{"client_secret_post", "client_secret_basic"};
    int refusals = 0;
    realm.intercept = [&](loopback::Exchange& exchange) {
        const auth::Form form = auth::decodeForm(exchange.request().body);
        const bool hasSecret =
            isBasic ? exchange.request().headers.contains("authorization") : form.contains("client_secret");
        if (!form.contains("grant_type") || (hasSecret && form["client_id"] == "mine"))
            return false;
        ++refusals;
        respondWithJson(exchange, 401, {{"error", "unauthorized_client"}});
        return true;
    };
    QVERIFY(!signInAndRefresh(realm, ownClient(realm)).isEmpty());
    QTEST(refusals, "refusals");
}

void ProviderTest::anIssuerOnAnotherOriginNeedsTheFlag()
{
    Realm realm;
    const QString other = realm.server.url() + "/issuer";
    realm.authorityChanges["issuer"] = other;
    VERIFY_CONTAINS(handshakeError(realm), "--issuer");
    QCOMPARE(realm.registrations, 0);
    QVERIFY(!signInAndRefresh(realm, {"--issuer", other}, {{"iss", other}}).isEmpty());
}

void ProviderTest::theIssuerFlagAcceptsNoOtherIssuer()
{
    Realm realm;
    VERIFY_CONTAINS(handshakeError(realm, {"--issuer", realm.origin() + "/other"}), "than --issuer does");
    realm.resourceChanges["authorization_servers"] = QJsonArray();
    QVERIFY(!signInAndRefresh(realm, {"--issuer", realm.issuer()}).isEmpty());
}

void ProviderTest::onlyRelatedPathsOnOneOriginAreOneIssuer()
{
    QVERIFY(auth::isAliasOf("https://a.test/oauth", "https://a.test"));
    for (const char* named : {"https://a.test/realms/evil", "https://a.test/realms/wo", "https://b.a.test/realms/work",
                              "https://a.test:8443/realms/work", "http://a.test/realms/work", ""})
        QVERIFY2(!auth::isAliasOf(named, "https://a.test/realms/work"), named);
    QVERIFY(
        !auth::isAliasOf(QString("https://a.test/") + tenantId, "https://a.test/ffffffff-1111-2222-3333-444455556666"));
    QVERIFY(!auth::isResponseFrom("https://b.test/x/v2.0", "https://a.test/{tenantid}/v2.0"));
    QVERIFY(!auth::isResponseFrom("https://a.test/x/y/v2.0", "https://a.test/{tenantid}/v2.0"));
}

void ProviderTest::aRefusalNamesTheFlagThatHelps_data()
{
    QTest::addColumn<QString>("flag");
    QTest::addColumn<QString>("value");
    QTest::addColumn<QString>("unwanted");
    QTest::newRow("invalid_target") << "--resource" << "none" << "resource";
    QTest::newRow("invalid_scope") << "--scope" << "read" << "offline_access";
    QTest::newRow("consent_required") << "--authorize-param" << "prompt=" << "prompt";
}

void ProviderTest::aRefusalNamesTheFlagThatHelps()
{
    QFETCH(const QString, flag);
    QFETCH(const QString, value);
    QFETCH(const QString, unwanted);
    Realm realm;
    realm.authorityChanges["scopes_supported"] = QJsonArray{"offline_access"};
    realm.world.run({"add", "docs", realm.server.url()});
    QProcess& refused = realm.world.start({"login", "docs"});
    const auth::Form page = realm.nextPage();
    QVERIFY(realm.pages().value(0).contains(unwanted));
    realm.comeBack(page, {{"error", QTest::currentDataTag()}});
    VERIFY_CONTAINS(outcomeOf(refused).err, flag);

    if (value == "none")
        realm.expectedResource.clear();
    realm.world.run({"add", "flagged", realm.server.url(), flag, value});
    QProcess& accepted = realm.world.start({"login", "flagged"});
    QVERIFY(realm.consent());
    QCOMPARE(outcomeOf(accepted).code, 0);
    QVERIFY(!realm.pages().last().contains(unwanted));
}

void ProviderTest::discoveryGoesOnAfterAnOddReply_data()
{
    QTest::addColumn<int>("status");
    QTest::addColumn<QByteArray>("body");
    QTest::newRow("500") << 500 << QByteArray();
    QTest::newRow("text") << 200 << QByteArray("OK");
    QTest::newRow("other JSON") << 200 << QByteArray(R"({"error":"no such route"})");
    QTest::newRow("another issuer's") << 200 << QByteArray(R"({"issuer":"urn:other"})");
}

void ProviderTest::discoveryGoesOnAfterAnOddReply()
{
    QFETCH(const int, status);
    QFETCH(const QByteArray, body);
    Realm realm;
    realm.intercept = [&](loopback::Exchange& exchange) {
        const bool isOdd = exchange.request().path().startsWith("/.well-known/");
        if (isOdd)
            exchange.respond(status, {}, body);
        return isOdd;
    };
    realm.server.intercept = [&, guard = realm.server.intercept](const Message& message, loopback::Exchange& exchange) {
        if (!message.isRequest() || exchange.request().headers.contains("authorization"))
            return guard(message, exchange);
        exchange.respond(
            401, {{"WWW-Authenticate", "Bearer resource_metadata=" + realm.origin().toUtf8() + "/.well-known/odd"}});
        return true;
    };
    QVERIFY(!signInAndRefresh(realm, {}).isEmpty());
}

void ProviderTest::badFlagsAreUsageErrors()
{
    Realm realm;
    const QList<QStringList> mistakes{{"--issuer", "auth.test"},
                                      {"--resource", "docs"},
                                      {"--authorize-param", "audience"},
                                      {"--authorize-param", "state=1"},
                                      {"--authorize-param", "scope=a"}};
    for (const QStringList& flags : mistakes) {
        const Outcome outcome = realm.world.run(QStringList{"add", "docs", realm.server.url()} + flags);
        QCOMPARE(outcome.code, 2);
        VERIFY_CONTAINS(outcome.err, flags.first());
    }
}

} // namespace bk::test

#include "ProviderTest.moc"
