// Sign-ins that succeed, as clients and users meet them.
#include "tests/oauth/Realm.h"
#include "tests/support/Suite.h"

#include <QJsonArray>
#include <QTest>

namespace bk::test {

class SignInTest : public QObject {
    Q_OBJECT
private slots:
    void tenClientsCauseOneSignInAndOneRefresh_data();
    void tenClientsCauseOneSignInAndOneRefresh();
    void rotatedTokensOutliveTheProcess();
    void aTokenIsRefreshedBeforeItExpires();
    void anOutageOfTheTokenEndpointKeepsTheTokens();
    void aRevokedRefreshTokenLeadsToANewSignIn();
    void aStepUpAddsToTheScopesAndHoldsUpNoOtherCall();
    void aNewIssuerGetsNothingOfTheOldOne();
    void aPreRegisteredClientSendsItsSecret();
    void aCallThatOutwaitsTheSignInSaysHowToSignIn();
    void anotherProcessTakesOverFromOneThatWasKilled();
    void anEntryFollowsLoginAndLogout();
    void theCatalogueKeepsAccountsApart();
    void withNoBrowserTheUrlIsLogged();
};

void SignInTest::tenClientsCauseOneSignInAndOneRefresh_data()
{
    QTest::addColumn<bool>("isEntry");
    QTest::newRow("bridge") << false;
    QTest::newRow("connect") << true;
}

void SignInTest::tenClientsCauseOneSignInAndOneRefresh()
{
    QFETCH(const bool, isEntry);
    Realm realm;
    QVERIFY(!isEntry || realm.addEntry());
    QVERIFY(realm.pages().isEmpty());
    std::map<McpClient*, Json> asked;
    while (asked.size() < 10)
        asked[isEntry ? &realm.world.client({"connect", "docs"}) : &realm.bridge()] = {};
    realm.refusals = 0;
    for (auto& [client, id] : asked)
        id = startHandshake(*client);
    QVERIFY(eventually([&] { return realm.refusals >= 10; }));
    QVERIFY(realm.consent());
    for (const auto& [client, id] : asked) {
        QVERIFY(client->replyTo(id).result());
        QCOMPARE(client->echo("before"), "before");
    }

    realm.expireTokens();
    for (auto& [client, id] : asked)
        id = client->startEcho("after");
    for (const auto& [client, id] : asked)
        QCOMPARE(textOf(client->replyTo(id)), "after");
    QCOMPARE(realm.server.echoed().size(), 20);
    QCOMPARE(realm.pages().size(), 1);
    QCOMPARE(realm.registrations, 1);
    QCOMPARE(realm.redemptions, 1);
    QCOMPARE(realm.refreshes, 1);
}

void SignInTest::rotatedTokensOutliveTheProcess()
{
    Realm realm;
    QVERIFY(realm.signIn(realm.bridge()));
    for (int round = 1; round <= 3; ++round) {
        realm.expireTokens();
        McpClient& client = realm.bridge();
        QVERIFY(client.handshake());
        QCOMPARE(client.echo("hello"), "hello");
        QCOMPARE(realm.refreshes, round);
    }
    QCOMPARE(realm.pages().size(), 1);
}

void SignInTest::aTokenIsRefreshedBeforeItExpires()
{
    Realm realm;
    realm.lifetimeSeconds = 1;
    McpClient& client = realm.bridge();
    QVERIFY(realm.signIn(client));
    realm.refusals = 0;
    QVERIFY(eventually([&] { return client.echo("hello") == "hello" && realm.refreshes > 0; }));
    QCOMPARE(realm.refusals, 0);
}

void SignInTest::anOutageOfTheTokenEndpointKeepsTheTokens()
{
    Realm realm;
    McpClient& client = realm.bridge({"--initial-retry-interval", "20ms"});
    QVERIFY(realm.signIn(client));
    realm.expireTokens();
    realm.tokenStatus = 503;
    const Json id = client.startEcho("patient");
    QVERIFY(eventually([&] { return realm.refusals > 3; }));
    realm.tokenStatus = 200;
    QCOMPARE(textOf(client.replyTo(id)), "patient");
    QCOMPARE(realm.pages().size(), 1);
}

void SignInTest::aRevokedRefreshTokenLeadsToANewSignIn()
{
    Realm realm;
    McpClient& client = realm.bridge();
    QVERIFY(realm.signIn(client));
    QCOMPARE(client.echo("first"), "first");
    realm.expireTokens();
    realm.revokeRefreshTokens();
    const Json id = client.startEcho("again");
    QVERIFY(realm.consent());
    QCOMPARE(textOf(client.replyTo(id)), "again");
    QCOMPARE(realm.refreshes, 1);
}

void SignInTest::aStepUpAddsToTheScopesAndHoldsUpNoOtherCall()
{
    Realm realm;
    realm.callScope = "write";
    realm.authorityChanges["scopes_supported"] = QJsonArray{"offline_access"};
    McpClient& client = realm.bridge();
    QVERIFY(realm.signIn(client));
    const Json id = client.startEcho("written");
    const auth::Form page = realm.nextPage();
    QCOMPARE(page["scope"], "read offline_access write");
    QVERIFY(client.replyTo(client.request(Method::ListTools)).result());
    QVERIFY(realm.comeBack(page).contains("Signed in"));
    QCOMPARE(textOf(client.replyTo(id)), "written");
    QCOMPARE(realm.server.echoed().size(), 1);
}

void SignInTest::aNewIssuerGetsNothingOfTheOldOne()
{
    Realm realm;
    McpClient& client = realm.bridge();
    QVERIFY(realm.signIn(client));
    QCOMPARE(client.echo("first"), "first");
    realm.issuerPath = "/successor";
    realm.expireTokens();
    const Json id = client.startEcho("moved");
    const auth::Form page = realm.nextPage();
    QCOMPARE(page["client_id"], "client-2");
    QVERIFY(realm.comeBack(page).contains("Signed in"));
    QCOMPARE(textOf(client.replyTo(id)), "moved");
    QCOMPARE(realm.refreshes, 0);
}

void SignInTest::aPreRegisteredClientSendsItsSecret()
{
    Realm realm;
    realm.world.write("secret", "\uFEFFs:1\r\n");
    QVERIFY(realm.signIn(realm.bridge({"--client-id", "mine", "--client-secret-file", "secret", "--scope", "read x"})));
    QCOMPARE(realm.lastTokenRequest.headers["authorization"], "Basic " + QByteArray("mine:s%3A1").toBase64());
    QVERIFY(realm.pages().first().contains("scope=read%20x"));
    QCOMPARE(realm.registrations, 0);
}

void SignInTest::aCallThatOutwaitsTheSignInSaysHowToSignIn()
{
    Realm realm;
    QVERIFY(realm.addEntry({"--max-wait", "1s"}));
    McpClient& client = realm.world.client({"connect", "docs"});
    QVERIFY(realm.signIn(client));
    QCOMPARE(client.echo("first"), "first");
    realm.expireTokens();
    realm.revokeRefreshTokens();
    const QString error = client.echo("late");
    QVERIFY2(error.contains("was not run") && error.contains("`bridgekeeper login docs`"), qPrintable(error));
    QVERIFY(realm.world.reaches("docs", State::NeedsLogin));
    QVERIFY(!(error + realm.world.run({"status", "--json"}).out + realm.world.run({"logs", "docs"}).out)
                 .contains("secret-"));

    QVERIFY(realm.consent());
    QVERIFY(realm.world.reaches("docs", State::Connected));
    QCOMPARE(client.echo("next"), "next");
    QCOMPARE(realm.server.echoed(), (QStringList{"first", "next"}));
}

void SignInTest::anotherProcessTakesOverFromOneThatWasKilled()
{
    Realm realm;
    McpClient& first = realm.bridge();
    startHandshake(first);
    QVERIFY(!realm.nextPage().isEmpty());
    McpClient& second = realm.bridge();
    const Json id = startHandshake(second);
    first.process().kill();
    QVERIFY(realm.consent());
    QVERIFY(second.replyTo(id).result());
}

void SignInTest::anEntryFollowsLoginAndLogout()
{
    Realm realm;
    QVERIFY(realm.addEntry());
    QProcess& login = realm.world.start({"login", "docs"});
    QVERIFY(realm.consent());
    QCOMPARE(outcomeOf(login).code, 0);
    QVERIFY(realm.world.reaches("docs", State::Connected));

    McpClient& client = realm.world.client({"connect", "docs"});
    QVERIFY(client.handshake());
    QCOMPARE(realm.world.run({"logout", "docs"}).code, 0);
    QVERIFY(realm.world.reaches("docs", State::NeedsLogin));
    QCOMPARE(realm.world.run({"restart", "docs"}).code, 0);
    QVERIFY(realm.world.reaches("docs", State::NeedsLogin));
    QCOMPARE(realm.pages().size(), 1);
}

void SignInTest::theCatalogueKeepsAccountsApart()
{
    Realm realm;
    const QStringList flags{"--max-wait", "1s"};
    const auto toolsOf = [](McpClient& client) {
        return client.replyTo(client.request(Method::ListTools)).json().bytes();
    };
    McpClient& first = realm.bridge(flags);
    QVERIFY(realm.signIn(first));
    QVERIFY(toolsOf(first).contains("echo"));
    first.process().closeWriteChannel();
    QCOMPARE(outcomeOf(first.process()).code, 0);

    realm.expireTokens();
    realm.revokeRefreshTokens();
    McpClient& second = realm.bridge(flags);
    QVERIFY(realm.signIn(second));
    QCOMPARE(second.echo("someone else"), "someone else");
    realm.server.stop();
    QVERIFY(!toolsOf(second).contains("echo"));
}

void SignInTest::withNoBrowserTheUrlIsLogged()
{
    Realm realm;
    realm.world.environment.insert("BROWSER", "/bin/false");
    McpClient& client = realm.bridge();
    const Json id = startHandshake(client);
    QString log;
    QRegularExpressionMatch url;
    QVERIFY(eventually([&] {
        log += client.process().readAllStandardError();
        return (url = QRegularExpression("sign in at \\S+\\?(\\S+)\n").match(log)).hasMatch();
    }));
    QVERIFY(realm.comeBack(auth::decodeForm(url.captured(1).toUtf8())).contains("Signed in"));
    QVERIFY(client.replyTo(id).result());
}

const Suite<SignInTest> signInSuite;

} // namespace bk::test

#include "SignInTest.moc"
