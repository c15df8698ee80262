// A server that worked begins to answer 401, because it has lost a session, a registration or a token.
#include "tests/oauth/Realm.h"
#include "tests/support/Suite.h"

#include <QTest>

namespace bk::test {

class RecoveryTest : public QObject {
    Q_OBJECT
private slots:
    void aLostSessionIsRebuiltWithoutASignIn_data();
    void aLostSessionIsRebuiltWithoutASignIn();
    void aLostSessionIsRebuiltForAUserWhoIsSignedIn();
    void theHeaderFileIsReadAgainAndTheSessionStays();
    void eachSignInRegistersAnewAndFallsBackOnTheLastRegistration();
    void aRefreshThatKeepsFailingLeadsToASignIn();
};

void RecoveryTest::aLostSessionIsRebuiltWithoutASignIn_data()
{
    QTest::addColumn<QStringList>("flags");
    QTest::newRow("no credentials") << QStringList();
    QTest::newRow("a fixed header") << QStringList{"--header", "Authorization: Bearer mine"};
}

void RecoveryTest::aLostSessionIsRebuiltWithoutASignIn()
{
    QFETCH(const QStringList, flags);
    Realm realm;
    realm.server.intercept = {};
    realm.server.lostSessionStatus = 401;
    McpClient& client = realm.bridge(flags);
    QVERIFY(client.handshake());
    for (const char* text : {"one", "two", "three"}) {
        QCOMPARE(client.echo(text), text);
        realm.server.forgetSessions();
    }
    QCOMPARE(realm.server.echoed(), (QStringList{"one", "two", "three"}));
}

void RecoveryTest::aLostSessionIsRebuiltForAUserWhoIsSignedIn()
{
    Realm realm;
    realm.server.lostSessionStatus = 401;
    McpClient& client = realm.bridge();
    QVERIFY(realm.signIn(client));
    QCOMPARE(client.echo("before"), "before");
    realm.server.forgetSessions();
    QCOMPARE(client.echo("after"), "after");
    QCOMPARE(realm.server.sessionCount(), 1);
    QCOMPARE(realm.pages().size(), 1);
}

void RecoveryTest::theHeaderFileIsReadAgainAndTheSessionStays()
{
    Realm realm;
    QByteArray valid;
    const auto rotate = [&](const QByteArray& token) {
        valid = "Bearer " + token;
        realm.world.write("headers", "Authorization: " + valid);
    };
    realm.server.intercept = [&valid](const Message&, loopback::Exchange& exchange) {
        const bool isRefused = exchange.request().headers.value("authorization") != valid;
        if (isRefused)
            exchange.respond(401);
        return isRefused;
    };
    rotate("first");
    McpClient& client = realm.bridge({"--header-file", "headers"});
    QVERIFY(client.handshake());
    QCOMPARE(client.echo("before"), "before");
    rotate("second");
    QCOMPARE(client.echo("after"), "after");
    QCOMPARE(realm.server.sessionCount(), 1);

    valid = "Bearer third";
    QVERIFY(client.echo("refused").contains("refused the credentials"));
    rotate("third");
    QCOMPARE(client.echo("again"), "again");
    QVERIFY(realm.pages().isEmpty());
}

void RecoveryTest::eachSignInRegistersAnewAndFallsBackOnTheLastRegistration()
{
    Realm realm;
    McpClient& client = realm.bridge();
    QVERIFY(realm.signIn(client));
    QCOMPARE(client.echo("first"), "first");
    for (const bool isClosed : {false, true}) {
        realm.intercept = [isClosed](loopback::Exchange& exchange) {
            const bool isRefused = isClosed && exchange.request().path().endsWith("/register");
            if (isRefused)
                exchange.respond(429);
            return isRefused;
        };
        realm.expireTokens();
        realm.revokeRefreshTokens();
        const Json id = client.startEcho("again");
        const auth::Form page = realm.nextPage();
        QCOMPARE(page["client_id"], "client-2");
        QVERIFY(realm.comeBack(page).contains("Signed in"));
        QCOMPARE(textOf(client.replyTo(id)), "again");
    }
}

void RecoveryTest::aRefreshThatKeepsFailingLeadsToASignIn()
{
    Realm realm;
    McpClient& client = realm.bridge({"--initial-retry-interval", "50ms"});
    QVERIFY(realm.signIn(client));
    QCOMPARE(client.echo("first"), "first");
    realm.intercept = [](loopback::Exchange& exchange) {
        const bool isRefresh = exchange.request().body.contains("grant_type=refresh_token");
        if (isRefresh)
            exchange.respond(500);
        return isRefresh;
    };
    realm.expireTokens();
    const Json id = client.startEcho("patient");
    QVERIFY(QTest::qWaitFor([&realm] { return realm.pages().size() == 2; }, 40'000));
    QVERIFY(realm.consent());
    QCOMPARE(textOf(client.replyTo(id)), "patient");
}

const Suite<RecoveryTest> recoverySuite;

} // namespace bk::test

#include "RecoveryTest.moc"
