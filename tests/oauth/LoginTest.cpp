// The commands that make and erase a sign-in, run with no Supervisor.
#include "tests/oauth/Realm.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

#include <QDir>
#include <QTest>

namespace bk::test {

class LoginTest : public QObject {
    Q_OBJECT
private slots:
    void loginPrintsThePageAndLogoutErasesTheTokens();
    void refusesAnEntryThatCannotBeSignedInTo();
    void addSignsInOnlyOnATerminal();
    void removeKeepsTokensThatAnotherEntryUses();
    void ejectErasesAllTokens();
};

namespace {

qsizetype tokenFilesIn(const World& world)
{
    return QDir(world.pathOf(".local/state/bridgekeeper/tokens")).entryList({"*.token"}).size();
}

Outcome addAndLogIn(Realm& realm)
{
    realm.world.run({"add", "docs", realm.server.url()});
    QProcess& login = realm.world.start({"login", "docs"});
    return realm.consent() ? outcomeOf(login) : Outcome();
}

const Suite<LoginTest> loginSuite;

} // namespace

void LoginTest::loginPrintsThePageAndLogoutErasesTheTokens()
{
    Realm realm;
    const Outcome login = addAndLogIn(realm);
    QCOMPARE(login.code, 0);
    VERIFY_CONTAINS(login.out, realm.pages().first());
    QCOMPARE(tokenFilesIn(realm.world), 1);
    VERIFY_CONTAINS(realm.world.run({"doctor"}).out, "Tokens: in files that only you can read");

    VERIFY_CONTAINS(realm.world.run({"logout", "docs"}).out, "Signed out");
    QCOMPARE(tokenFilesIn(realm.world), 0);
    const Outcome again = realm.world.run({"logout", "docs"});
    QCOMPARE(again.code, 0);
    VERIFY_CONTAINS(again.out, "not signed in");
}

void LoginTest::refusesAnEntryThatCannotBeSignedInTo()
{
    World world;
    world.run({"add", "local", "--", "sh"});
    for (const char* command : {"login", "logout"}) {
        QCOMPARE(world.run({command, "unknown"}).code, 1);
        VERIFY_CONTAINS(world.run({command, "local"}).err, "only a server with a URL");
    }
}

void LoginTest::addSignsInOnlyOnATerminal()
{
    Realm realm;
    QCOMPARE(realm.world.run({"add", "piped", realm.server.url()}).code, 0);
    QCOMPARE(realm.refusals, 0);

    realm.world.environment.insert("PROGRAM", builtProgram("bridgekeeper"));
    QProcess& terminal =
        realm.world.startProgram("script", {"-qec", "\"$PROGRAM\" add docs " + realm.server.url(), "/dev/null"});
    QVERIFY(realm.consent());
    VERIFY_CONTAINS(outcomeOf(terminal).out, "Signed in");
    QCOMPARE(tokenFilesIn(realm.world), 1);
}

void LoginTest::removeKeepsTokensThatAnotherEntryUses()
{
    Realm realm;
    QCOMPARE(addAndLogIn(realm).code, 0);
    realm.world.run({"add", "twin", realm.server.url()});
    QCOMPARE(realm.world.run({"remove", "docs"}).code, 0);
    QCOMPARE(tokenFilesIn(realm.world), 1);
    QCOMPARE(realm.world.run({"remove", "twin"}).code, 0);
    QCOMPARE(tokenFilesIn(realm.world), 0);
}

void LoginTest::ejectErasesAllTokens()
{
    Realm realm;
    QCOMPARE(addAndLogIn(realm).code, 0);
    QCOMPARE(realm.world.run({"eject"}).code, 0);
    QCOMPARE(tokenFilesIn(realm.world), 0);
}

} // namespace bk::test

#include "LoginTest.moc"
