// Sign-ins that must not succeed: each ends in a clear error, and no code or token goes to the wrong party.
#include "tests/oauth/Realm.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

#include <QJsonArray>
#include <QTest>

namespace bk::test {

class RefusalTest : public QObject {
    Q_OBJECT
private slots:
    void badMetadataOpensNoBrowser_data();
    void badMetadataOpensNoBrowser();
    void aResponseFromAnotherIssuerIsNotRedeemed_data();
    void aResponseFromAnotherIssuerIsNotRedeemed();
    void oneRefusalAnswersEveryProcess();
    void theRedirectIgnoresAnotherStateAndThenCloses();
    void aServerThatRefusesItsOwnTokensGetsOneWindow();
    void aFixedHeaderNeverStartsASignIn();
};

void RefusalTest::badMetadataOpensNoBrowser_data()
{
    QTest::addColumn<QJsonObject>("resource");
    QTest::addColumn<QJsonObject>("authority");
    QTest::addColumn<QByteArray>("broken");
    QTest::addColumn<QString>("words");
    const auto row = [](const char* words, const QJsonObject& resource, const QJsonObject& authority,
                        const QByteArray& broken = {}) {
        QTest::newRow(words) << resource << authority << broken << words;
    };
    row("names another issuer", {}, {{"issuer", "https://honest.example"}});
    row("pass it with --issuer", {}, {{"issuer", "https://honest.example/{tenantid}"}});
    row("another resource", {{"resource", "https://other.example/mcp"}}, {});
    row("names no authorization server", {{"authorization_servers", 7}}, {});
    row("not a JSON object", {}, {}, "{\"issuer\":");
    row("publishes no metadata", {}, {}, "<html>Welcome</html>");
    row("PKCE", {}, {{"code_challenge_methods_supported", QJsonArray{"plain"}}});
    row("names no token_endpoint", {}, {{"token_endpoint", QJsonValue()}});
    row("is not an https URL", {}, {{"authorization_endpoint", "file:///nowhere"}});
    row("--client-id", {}, {{"registration_endpoint", QJsonValue()}});
}

void RefusalTest::badMetadataOpensNoBrowser()
{
    QFETCH(const QJsonObject, resource);
    QFETCH(const QJsonObject, authority);
    QFETCH(const QByteArray, broken);
    QFETCH(const QString, words);
    Realm realm;
    realm.resourceChanges = resource;
    realm.authorityChanges = authority;
    realm.brokenMetadata = broken;
    McpClient& client = realm.bridge();
    const QString error = textOf(client.replyTo(startHandshake(client)));
    QVERIFY2(error.contains(words) && error.contains("HTTP 401"), qPrintable(error));
    QCOMPARE(realm.registrations, 0);
    QVERIFY(realm.pages().isEmpty());
}

void RefusalTest::aResponseFromAnotherIssuerIsNotRedeemed_data()
{
    QTest::addColumn<QString>("iss");
    QTest::newRow("another") << "https://other.example/%1";
    QTest::newRow("almost the same") << "%1/";
    QTest::newRow("promised and missing") << "";
}

void RefusalTest::aResponseFromAnotherIssuerIsNotRedeemed()
{
    QFETCH(QString, iss);
    Realm realm;
    McpClient& client = realm.bridge();
    const Json id = startHandshake(client);
    const QString page =
        realm.comeBack(realm.nextPage(), {{"iss", iss.replace("%1", realm.issuer())}, {"error", "call us"}});
    QVERIFY2(page.contains("Not signed in") && !page.contains("call us"), qPrintable(page));
    QVERIFY(textOf(client.replyTo(id)).contains("the browser came back"));
    QCOMPARE(realm.redemptions, 0);
}

void RefusalTest::oneRefusalAnswersEveryProcess()
{
    Realm realm;
    std::map<McpClient*, Json> asked;
    while (asked.size() < 3) {
        McpClient& client = realm.bridge();
        asked[&client] = startHandshake(client);
    }
    const QString page = realm.comeBack(realm.nextPage(), {{"error", "access_denied"}, {"error_description", "<b>No"}});
    VERIFY_CONTAINS(page, "&lt;b&gt;No");
    for (const auto& [client, id] : asked) {
        QVERIFY(textOf(client->replyTo(id)).contains("access_denied"));
        QVERIFY(client->echo("again").contains("access_denied"));
    }
    QCOMPARE(realm.pages().size(), 1);
    QCOMPARE(realm.redemptions, 0);
}

void RefusalTest::theRedirectIgnoresAnotherStateAndThenCloses()
{
    Realm realm;
    McpClient& client = realm.bridge();
    const Json id = startHandshake(client);
    const auth::Form page = realm.nextPage();
    QVERIFY(realm.comeBack(page, {{"state", "guessed"}}).contains("Not this sign-in"));
    QCOMPARE(realm.redemptions, 0);
    QVERIFY(realm.comeBack(page).contains("Signed in"));
    QVERIFY(client.replyTo(id).result());
    QVERIFY(realm.comeBack(page).contains("refused"));
}

void RefusalTest::aServerThatRefusesItsOwnTokensGetsOneWindow()
{
    Realm realm;
    realm.refusesEveryToken = true;
    McpClient& client = realm.bridge();
    const Json id = startHandshake(client);
    QVERIFY(realm.consent());
    const QString error = textOf(client.replyTo(id));
    QVERIFY2(error.contains("refused the credentials") && !error.contains("secret-"), qPrintable(error));
    VERIFY_CONTAINS(error, "--authorize-param audience=");
    QVERIFY(client.echo("again").contains("just issued"));
    QCOMPARE(realm.pages().size(), 1);
    QVERIFY(!client.process().readAllStandardError().contains("secret-"));
}

void RefusalTest::aFixedHeaderNeverStartsASignIn()
{
    Realm realm;
    McpClient& client = realm.bridge({"--header", "Authorization: Bearer mine"});
    QVERIFY(textOf(client.replyTo(startHandshake(client))).contains("HTTP 401"));
    QCOMPARE(realm.registrations, 0);
    QVERIFY(realm.pages().isEmpty());
}

const Suite<RefusalTest> refusalSuite;

} // namespace bk::test

#include "RefusalTest.moc"
