#include "base/settings/Settings.h"

#include "base/platform/Paths.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QTest>

namespace bk::test {

class SettingsTest : public QObject {
    Q_OBJECT
private slots:
    void init() { home_.emplace(); }
    void cleanup() { home_.reset(); }

    void aMissingOrBlankFileHoldsNoEntries();
    void opensAVersionOneFileWhole();
    void opensAFileWithAByteOrderMarkAndCrlf();
    void savingKeepsEveryFieldKnownOrNot();
    void savesPrivately();
    void neverOverwritesAFileThatItCannotUse();
    void aRefusedChangeWritesNothing();
    void neverWritesAFileTooLargeToRead();
    void opensMoreEntriesThanItWouldAdd();
    void keepsAnEntryThatItCannotRead();
    void refusesBadAndTakenNames();
    void anUnknownNameListsTheKnownOnes();

private:
    std::optional<ScratchHome> home_;
};

namespace {

/// As release 0.1 wrote it. Every later release must open this text.
const QByteArray versionOneFile = R"({
    "entries": [
        {
            "enabled": true,
            "name": "docs",
            "options": {
                "allow-http": true,
                "ca-file": "/etc/ca.pem",
                "header": ["Authorization: Bearer ${TOKEN}"],
                "header-file": "/etc/headers",
                "ignore-tool": ["delete_*"],
                "initial-retry-interval": "250ms",
                "launch": "docs-server --port 80",
                "max-disconnected-time": "1h30m",
                "max-result-bytes": "0",
                "max-wait": "10s",
                "request-timeout": "2m",
                "transport": "sse"
            },
            "url": "http://docs.example/mcp"
        },
        {
            "command": ["node", "/srv/files.js", ""],
            "enabled": false,
            "name": "files ü",
            "options": {"cwd": "/srv", "env": ["A=b=c"]}
        }
    ],
    "version": 1
})";

std::vector<Entry> versionOneEntries()
{
    return {{.name = "docs",
             .url = "http://docs.example/mcp",
             .options = {.initialRetryInterval = 250ms,
                         .maxDisconnectedTime = 90min,
                         .maxWait = 10s,
                         .requestTimeout = 2min,
                         .maxResultBytes = 0,
                         .headers = {"Authorization: Bearer ${TOKEN}"},
                         .headerFile = "/etc/headers",
                         .transport = Transport::Sse,
                         .allowHttp = true,
                         .caFile = "/etc/ca.pem",
                         .ignoredTools = {"delete_*"},
                         .launch = "docs-server --port 80"}},
            {.name = "files ü",
             .enabled = false,
             .command = {"node", "/srv/files.js", ""},
             .options = {.environment = {"A=b=c"}, .folder = "/srv"}}};
}

Result<> addingEntry(const QString& name)
{
    return updateSettings([&](Settings& settings) { return settings.add({.name = name, .command = {"server"}}); });
}

} // namespace

void SettingsTest::aMissingOrBlankFileHoldsNoEntries()
{
    QVERIFY(loadSettings().value().entries.empty());
    for (const char* text : {"", " \r\n", "\xEF\xBB\xBF", "\xEF\xBB\xBF\r\n"}) {
        putFile(paths::settingsFile(), text);
        QCOMPARE(errorOf(loadSettings()), "");
        QVERIFY(loadSettings().value().entries.empty());
    }
}

void SettingsTest::opensAVersionOneFileWhole()
{
    putFile(paths::settingsFile(), versionOneFile);
    QVERIFY(loadSettings().value().entries == versionOneEntries());
}

void SettingsTest::opensAFileWithAByteOrderMarkAndCrlf()
{
    putFile(paths::settingsFile(), "\xEF\xBB\xBF" + QByteArray(versionOneFile).replace("\n", "\r\n\t"));
    QVERIFY(loadSettings().value().entries == versionOneEntries());
}

void SettingsTest::savingKeepsEveryFieldKnownOrNot()
{
    const QByteArray text = QByteArray(versionOneFile)
                                .replace(R"("version")", R"("theme": {"dark": true}, "version")")
                                .replace(R"("url")", R"("colour": [1, 2], "url")")
                                .replace(R"("cwd")", R"("from-a-later-release": null, "cwd")");
    putFile(paths::settingsFile(), text);
    QVERIFY(updateSettings([](Settings&) { return Result<>(); }));
    QCOMPARE(QJsonDocument::fromJson(bytesOf(paths::settingsFile())), QJsonDocument::fromJson(text));
}

void SettingsTest::savesPrivately()
{
    QVERIFY(addingEntry("first"));
    QCOMPARE(modeOf(paths::settingsFile()), "0600");
    QFile::setPermissions(paths::settingsFile(), QFile::ReadOwner | QFile::WriteOwner | QFile::ReadOther);
    QVERIFY(addingEntry("second"));
    QCOMPARE(modeOf(paths::settingsFile()), "0600");
}

void SettingsTest::neverOverwritesAFileThatItCannotUse()
{
    const auto edited = [](const char* from, const char* to) { return QByteArray(versionOneFile).replace(from, to); };
    for (const auto& [text, cause] : {std::pair(edited(R"("docs",)", R"("docs")"), "line 6"),
                                      {versionOneFile.left(100), "line"},
                                      {"[]", "\"version\""},
                                      {R"({"version": 1})", "\"entries\""},
                                      {R"({"version": 2, "servers": {}})", "newer Bridgekeeper"},
                                      {edited("files ü", "docs"), "two entries are named 'docs'"}}) {
        putFile(paths::settingsFile(), text);
        const QString error = errorOf(addingEntry("new"));
        VERIFY_CONTAINS(error, cause);
        VERIFY_CONTAINS(error, paths::settingsFile());
        QCOMPARE(bytesOf(paths::settingsFile()), text);
    }
}

void SettingsTest::keepsAnEntryThatItCannotRead()
{
    const auto savedEntries = [] {
        return QJsonDocument::fromJson(bytesOf(paths::settingsFile()))["entries"].toArray();
    };
    for (const auto& [from, to, cause] : {std::tuple("10s", "soon", "--max-wait 'soon'"),
                                          {"false", R"("no")", R"("enabled")"},
                                          {R"("url")", R"("plugin")", "needs either"},
                                          {R"("name": "docs",)", "", "entry 1"}}) {
        putFile(paths::settingsFile(), QByteArray(versionOneFile).replace(from, to));
        const QJsonArray before = savedEntries();
        const Settings settings = loadSettings().value();
        QCOMPARE(settings.unreadable.size(), 1U);
        QCOMPARE(settings.entries.size(), versionOneEntries().size() - 1);
        const UnreadableEntry& unreadable = settings.unreadable.front();
        VERIFY_CONTAINS(errorOf(loadEntry(unreadable.name)), cause);

        QVERIFY(addingEntry("new"));
        QCOMPARE(savedEntries().size(), before.size() + 1);
        QCOMPARE(savedEntries().at(unreadable.position), before.at(unreadable.position));
    }
}

void SettingsTest::aRefusedChangeWritesNothing()
{
    putFile(paths::settingsFile(), versionOneFile);
    const auto changed = updateEntry("docs", [](Entry& entry) {
        entry.options.allowHttp = false;
        return Result<>();
    });
    VERIFY_CONTAINS(errorOf(changed), "--allow-http");
    QCOMPARE(bytesOf(paths::settingsFile()), versionOneFile);
}

void SettingsTest::neverWritesAFileTooLargeToRead()
{
    const auto saved = updateSettings(
        [](Settings& settings) { return settings.add({.name = "large", .command = {"cat", QString(17 << 20, 'x')}}); });
    QVERIFY(!saved && saved.error().contains("limit of 16 MiB"));
    QVERIFY(loadSettings().value().entries.empty());
}

void SettingsTest::opensMoreEntriesThanItWouldAdd()
{
    QVERIFY(updateSettings([](Settings& settings) {
        for (int number = 0; number < 1001; ++number)
            settings.entries.push_back({.name = QString::number(number), .command = {"cat"}});
        return Result<>();
    }));
    Settings settings = loadSettings().value();
    QCOMPARE(settings.entries.size(), 1001U);
    const auto added = settings.add({.name = "more", .command = {"cat"}});
    QVERIFY(!added && added.error().contains("limit"));
}

void SettingsTest::refusesBadAndTakenNames()
{
    for (const QString& name : QStringList{"", " docs", "-docs", "a\nb", QString(101, 'a')})
        VERIFY_CONTAINS(errorOf(addingEntry(name)), "cannot be a name");
    QVERIFY(addingEntry("docs"));
    VERIFY_CONTAINS(errorOf(addingEntry("docs")), "exists already");
}

void SettingsTest::anUnknownNameListsTheKnownOnes()
{
    putFile(paths::settingsFile(), versionOneFile);
    VERIFY_CONTAINS(errorOf(loadEntry("doc")), "docs, files ü");
}

const Suite<SettingsTest> settingsSuite;

} // namespace bk::test

#include "SettingsTest.moc"
