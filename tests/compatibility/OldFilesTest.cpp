// The settings, tokens and import records that release 0.2.0 wrote open whole.
#include "base/settings/Settings.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"
#include "tests/support/World.h"
#include "transport/oauth/Credentials.h"
#include "transport/oauth/Resource.h"
#include "transport/oauth/TokenStore.h"

#include <QDirIterator>
#include <QJsonDocument>
#include <QTest>

namespace bk::test {

class OldFilesTest : public QObject {
    Q_OBJECT
private slots:
    void settingsOpenWholeAndSurviveASave();
    void tokensOpenWhole();
    void anImportCanBeUndone();
    void ejectGivesEveryServerBack();
};

namespace {

const QDir releaseFiles(RELEASE_FILES);

/// The programs and this process share the home.
struct OldHome {
    OldHome()
    {
        world.environment.insert("HOME", paths::userHome());
        const QDir source(releaseFiles.filePath("home"));
        for (QDirIterator files(source.path(), QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
            const QString file = files.next();
            putFile(home.path(source.relativeFilePath(file).replace("dot-", ".")),
                    bytesOf(file).replace("@HOME@", paths::userHome().toUtf8()));
        }
    }

    ScratchHome home;
    World world;
};

const Suite<OldFilesTest> oldFilesSuite;

} // namespace

void OldFilesTest::settingsOpenWholeAndSurviveASave()
{
    OldHome old;
    const QJsonDocument written = QJsonDocument::fromJson(bytesOf(paths::settingsFile()));
    const Settings settings = loadSettings().value();
    QCOMPARE(settings.entries.size(), 7U);
    QVERIFY(settings.unreadable.empty() && settings.unknownFields.isEmpty());
    for (const Entry& entry : settings.entries)
        QVERIFY2(entry.unknownFields.isEmpty() && entry.unknownOptions.isEmpty(), qPrintable(entry.name));
    QCOMPARE(settings.require("db").value().command, (QStringList{"db", "--quiet"}));
    QCOMPARE(settings.require("tuned").value().options.ignoredTools, QStringList{"delete_*"});

    QCOMPARE(old.world.run({"enable", "tuned"}).code, 0);
    QVERIFY(loadEntry("tuned").value().enabled);
    QCOMPARE(old.world.run({"disable", "tuned"}).code, 0);
    QCOMPARE(QJsonDocument::fromJson(bytesOf(paths::settingsFile())), written);
}

void OldFilesTest::tokensOpenWhole()
{
    const OldHome old;
    const Entry entry = loadEntry("docs").value();
    QByteArray stored;
    auth::TokenStore store;
    store.load(auth::keyFor(entry), [&stored](const auto& loaded) { stored = loaded.value().value_or("none"); });
    QVERIFY(eventually([&stored] { return !stored.isEmpty(); }));

    const auto credentials = auth::Credentials::fromBytes(stored);
    QCOMPARE(credentials.accessToken, "example-access");
    QCOMPARE(credentials.refreshToken, "example-refresh");
    QCOMPARE(credentials.client.id, "example-client");
    QCOMPARE(credentials.resource, entry.url);
    QCOMPARE(QJsonDocument::fromJson(credentials.toBytes()), QJsonDocument::fromJson(stored));
}

void OldFilesTest::anImportCanBeUndone()
{
    OldHome old;
    QCOMPARE(old.world.run({"import", "--client", "cursor", "--undo"}).code, 0);
    QCOMPARE(bytesOf(old.home.path(".cursor/mcp.json")), bytesOf(releaseFiles.filePath("cursor-before.json")));
    QVERIFY(!loadEntry("notes") && !loadEntry("wiki") && loadEntry("files"));

    // The records have now been saved by this release.
    QCOMPARE(old.world.run({"import", "--client", "codex", "--undo"}).code, 0);
    QCOMPARE(bytesOf(old.home.path(".codex/config.toml")), bytesOf(releaseFiles.filePath("codex-before.toml")));
}

void OldFilesTest::ejectGivesEveryServerBack()
{
    OldHome old;
    const Entry docs = loadEntry("docs").value();
    QCOMPARE(old.world.run({"eject"}).code, 0);
    QCOMPARE(bytesOf(old.home.path(".cursor/mcp.json")), bytesOf(releaseFiles.filePath("cursor-before.json")));
    QCOMPARE(bytesOf(old.home.path(".codex/config.toml")), bytesOf(releaseFiles.filePath("codex-before.toml")));
    const QString desktop = bytesOf(old.home.path(desktopConfig));
    QVERIFY2(desktop.contains(docs.url) && !desktop.contains("bridgekeeper"), qPrintable(desktop));
    QVERIFY(!QFile::exists(auth::TokenStore::fileFor(auth::keyFor(docs))));
}

} // namespace bk::test

#include "OldFilesTest.moc"
