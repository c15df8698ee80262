#include "transport/oauth/TokenStore.h"

#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"
#include "tests/support/Waiting.h"

#include <QDir>
#include <QTest>

namespace bk::test {

class TokenStoreTest : public QObject {
    Q_OBJECT
private slots:
    void keepsAnyBytesInAPrivateFile();
    void loadsNothingForAKeyThatWasNeverSaved();
    void runsOperationsInTheOrderOfTheirCalls();
    void erasesOneKeyOrAll();
    void letsOtherProcessesSeeEachSave();
    void namesAFileThatItCannotUse();
    void mayBeDestroyedByItsCallback();
    void neverFallsBackToFilesOnceTheKeychainIsChosen();
};

namespace {

using auth::TokenStore;

/// The secret, "(none)", or the error.
QString loadedText(const QString& key)
{
    std::optional<QString> text;
    TokenStore store;
    store.load(key, [&text](const auto& loaded) {
        text = loaded ? QString::fromLatin1(loaded->value_or("(none)")) : loaded.error().message;
    });
    return eventually([&text] { return text.has_value(); }) ? text.value_or(QString()) : "(no answer)";
}

template <class... Arguments>
bool storeSucceedsAt(auto operation, const Arguments&... arguments)
{
    std::optional<bool> succeeded;
    TokenStore store;
    (store.*operation)(arguments..., [&succeeded](const auth::Stored<>& result) { succeeded = result.has_value(); });
    return eventually([&succeeded] { return succeeded.has_value(); }) && succeeded == true;
}

const Suite<TokenStoreTest> tokenStoreSuite;

} // namespace

void TokenStoreTest::keepsAnyBytesInAPrivateFile()
{
    const ScratchHome home;
    const QByteArray secret("a\0\xff\n\"b", 6);
    QVERIFY(storeSucceedsAt(&TokenStore::save, "../key", secret));
    QCOMPARE(loadedText("../key"), QString::fromLatin1(secret.constData(), secret.size()));
    QCOMPARE(modeOf(TokenStore::fileFor("../key")), "0600");
    QCOMPARE(modeOf(TokenStore::folder()), "0700");
    QVERIFY(TokenStore::place() == TokenStore::Place::Files);
}

void TokenStoreTest::loadsNothingForAKeyThatWasNeverSaved()
{
    const ScratchHome home;
    QCOMPARE(loadedText("key"), "(none)");
    QVERIFY(!QFileInfo::exists(TokenStore::folder()));
    // No keychain program stands beside this test, so starting one would fail.
    putFile(TokenStore::folder() + "/place.json", R"({"version": 1, "place": "keychain"})");
    QCOMPARE(loadedText("key"), "(none)");
}

void TokenStoreTest::runsOperationsInTheOrderOfTheirCalls()
{
    const ScratchHome home;
    TokenStore store;
    QByteArrayList seen;
    const auto note = [&seen](const auto& loaded) { seen += loaded.value().value_or("(none)"); };
    store.save("key", "first", [](const auto&) {});
    store.load("key", note);
    store.erase("key", [](const auto&) {});
    store.load("key", note);
    QVERIFY(seen.isEmpty());
    QVERIFY(eventually([&seen] { return seen.size() == 2; }));
    QCOMPARE(seen, (QByteArrayList{"first", "(none)"}));
}

void TokenStoreTest::erasesOneKeyOrAll()
{
    const ScratchHome home;
    QVERIFY(storeSucceedsAt(&TokenStore::save, "a", "1") && storeSucceedsAt(&TokenStore::save, "b", "2"));
    QVERIFY(storeSucceedsAt(&TokenStore::erase, "a") && storeSucceedsAt(&TokenStore::erase, "a"));
    QCOMPARE(loadedText("a"), "(none)");
    QCOMPARE(loadedText("b"), "2");
    QVERIFY(storeSucceedsAt(&TokenStore::eraseAll));
    QVERIFY(QDir(TokenStore::folder()).isEmpty());
    QVERIFY(TokenStore::place() == TokenStore::Place::Undecided);
}

void TokenStoreTest::letsOtherProcessesSeeEachSave()
{
    const ScratchHome home;
    QVERIFY(storeSucceedsAt(&TokenStore::save, "key", "same"));
    const QByteArray before = fileIdentity(TokenStore::fileFor("key"));
    QVERIFY(storeSucceedsAt(&TokenStore::save, "key", "same"));
    QVERIFY(fileIdentity(TokenStore::fileFor("key")) != before);
}

void TokenStoreTest::namesAFileThatItCannotUse()
{
    const ScratchHome home;
    const QString file = TokenStore::fileFor("key");
    putFile(file, R"({"version": 2})");
    VERIFY_CONTAINS(loadedText("key"), file + " is from a newer release");
    putFile(file, R"({"vers)");
    VERIFY_CONTAINS(loadedText("key"), file + " is damaged");
    QVERIFY(storeSucceedsAt(&TokenStore::erase, "key"));
    QCOMPARE(loadedText("key"), "(none)");
}

void TokenStoreTest::mayBeDestroyedByItsCallback()
{
    const ScratchHome home;
    auto store = std::make_unique<TokenStore>();
    store->save("key", "first", [&store](const auto&) { store.reset(); });
    store->save("key", "second", [](const auto&) {});
    QVERIFY(eventually([&store] { return !store; }));
    QCOMPARE(loadedText("key"), "first");
}

void TokenStoreTest::neverFallsBackToFilesOnceTheKeychainIsChosen()
{
    const ScratchHome home;
    putFile(TokenStore::folder() + "/place.json", R"({"version": 1, "place": "keychain"})");
    QVERIFY(!storeSucceedsAt(&TokenStore::save, "key", "secret"));
    QVERIFY(!QFileInfo::exists(TokenStore::fileFor("key")));
    QVERIFY(TokenStore::place() == TokenStore::Place::Keychain);
}

} // namespace bk::test

#include "TokenStoreTest.moc"
