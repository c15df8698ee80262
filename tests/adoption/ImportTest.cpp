// `import`, `import --undo` and `remove`, run as a user runs them.
#include "manage/adoption/Import.h"

#include "base/settings/Settings.h"
#include "base/settings/Sharing.h"
#include "tests/adoption/Machine.h"

namespace bk::test {

class ImportTest : public QObject {
    Q_OBJECT
private slots:
    void showsThePlanAndChangesNothingUnlessTheAnswerIsYes();
    void keepsTheClientsNameAndKeysAndMovesSecretsOut();
    void undoGivesTheSameBytesBack_data();
    void undoGivesTheSameBytesBack();
    void undoKeepsLaterEdits();
    void undoKeepsEntriesThatAreUsedOrChanged();
    void undoAndRemoveGiveBackTheCurrentSettings();
    void anAllowedToolsListHasReadMoreWhileImported();
    void neverSharesAServerThatDependsOnItsClientsFolder();
    void refusesASecondValueForAFlag();
    void mergesOnlyIdenticalDefinitions();
    void plansThatWereMadeTogetherApplyOneAfterAnother();
    void anImportThatWasCutShortCanBeRepeatedOrUndone();
    void aConfigThatCannotBeWrittenLeavesNoEntry();
    void recordsFromANewerReleaseAreLeftAlone();
    void removeGivesTheOriginalBack();
};

namespace {

const Suite<ImportTest> importSuite;
const QString importRecords = ".local/state/bridgekeeper/imports.json";

} // namespace

void ImportTest::showsThePlanAndChangesNothingUnlessTheAnswerIsYes()
{
    Machine m;
    const QByteArray before = R"({"mcpServers": {"a": {"url": "https://h.test/mcp?k=hunter2"},
                                                 "b": {"command": "b", "args": ["${workspaceFolder}"]}}})";
    m.put("cursor", before);
    const Outcome plan = m.run({"import", "--client", "cursor"});
    VERIFY_CONTAINS(plan.out, "new sign-in");
    VERIFY_CONTAINS(plan.out, "${workspaceFolder}");
    QVERIFY(!plan.out.contains("hunter2"));
    VERIFY_CONTAINS(outcomeOf(m.start({"import", "--client", "cursor"})).out, "Nothing was changed");
    QCOMPARE(m.text("cursor"), before);
    QCOMPARE(m.entries(), QStringList());

    QProcess& asking = m.start({"import", "--client", "cursor"});
    asking.write("y\n");
    QCOMPARE(outcomeOf(asking).code, 0);
    QCOMPARE(m.entries(), QStringList{"a"});
}

void ImportTest::keepsTheClientsNameAndKeysAndMovesSecretsOut()
{
    Machine m;
    m.put("cline", QByteArray(notesConfig).replace("\"notes\":", R"("-my \"notes\" <b>":)"));
    QCOMPARE(m.import("cline").code, 0);
    const Json ours = m.config("cline").definition("-my \"notes\" <b>");
    QCOMPARE(ours["args"].elements().at(1).toText(), "my \"notes\" <b>");
    QCOMPARE(ours["timeout"].bytes(), "5");
    QVERIFY(!m.text("cline").contains("hunter2"));
    QCOMPARE(modeOf(m.pathOf(importRecords)), "0600");

    const QByteArray once = m.text("cline") + m.read(importRecords);
    VERIFY_CONTAINS(m.import("cline").out, "nothing to import");
    QCOMPARE(m.text("cline") + m.read(importRecords), once);
}

void ImportTest::undoGivesTheSameBytesBack_data()
{
    QTest::addColumn<QString>("client");
    QTest::addColumn<QByteArray>("text");
    QTest::newRow("one line") << "claude-desktop" << notesConfig;
    QTest::newRow("comments") << "vscode"
                              << QByteArray("// top\r\n{\r\n\t\"servers\": {\r\n\t\t\"a\": { // why\r\n"
                                            "\t\t\t\"command\":\"a\", \"n\": 1.0,\r\n\t\t},\r\n\t},\r\n}");
    QTest::newRow("tables") << "codex"
                            << QByteArray("model = 'x'\n\n[mcp_servers.a] # why\ncommand = 'a'\nargs = [\n  'b',\n]\n"
                                          "tool_timeout_sec = 1.50\n\n[mcp_servers.a.env]\nK = 'v'\n\n"
                                          "[mcp_servers.b]\nurl = 'https://h.test'\n\n[other]\nx = 1");
    QTest::newRow("inline") << "codex" << QByteArray("[mcp_servers]\r\na = {command='a', env={K='v'}} # why\r\n");
}

void ImportTest::undoGivesTheSameBytesBack()
{
    QFETCH(QString, client);
    QFETCH(QByteArray, text);
    Machine m;
    m.put(client, text);
    QCOMPARE(m.import(client).err, "");
    VERIFY_CONTAINS(QString(m.text(client)), "connect");
    QCOMPARE(m.import(client, "--undo").err, "");
    QCOMPARE(m.text(client), text);
    QCOMPARE(m.entries(), QStringList());
}

void ImportTest::undoKeepsLaterEdits()
{
    Machine m;
    m.put("cursor", notesConfig);
    QCOMPARE(m.import("cursor").code, 0);
    const auto edit = [](QByteArray text) {
        return text.replace("\"timeout\": 5", "\"timeout\": 9")
            .replace("{\"notes\":", R"({"new": {"command": "n"}, /* mine */ "renamed":)");
    };
    m.put("cursor", edit(m.text("cursor")));
    QCOMPARE(m.import("cursor", "--undo").code, 0);
    QCOMPARE(m.text("cursor"), edit(notesConfig));
}

void ImportTest::undoKeepsEntriesThatAreUsedOrChanged()
{
    Machine m;
    QCOMPARE(m.run({"add", "mine", "--", "mine"}).code, 0);
    m.put("cursor", R"({"mcpServers": {"a": {"command": "mine"}, "used": {"command": "u"}, "edited": {"command": "s"},
                                       "unlisted": {"command": "g"}, "plain": {"command": "p"}}})");
    QCOMPARE(m.import("cursor").code, 0);
    QCOMPARE(m.run({"install", "used", "--client", "zed"}).code, 0);
    QCOMPARE(m.run({"set", "edited", "--env", "K=new"}).code, 0);
    QCOMPARE(m.run({"uninstall", "unlisted", "--client", "cursor"}).code, 0);
    QCOMPARE(m.import("cursor", "--undo").code, 0);
    QCOMPARE(m.entries(), (QStringList{"mine", "used", "edited", "unlisted"}));
}

void ImportTest::undoAndRemoveGiveBackTheCurrentSettings()
{
    for (const QStringList& command : {QStringList{"remove", "notes"}, {"import", "--client", "cursor", "--undo"}}) {
        Machine m;
        m.put("cursor", notesConfig);
        QCOMPARE(m.import("cursor").code, 0);
        QCOMPARE(m.run({"set", "notes", "--env", "KEY=newer"}).code, 0);
        QCOMPARE(m.run(command).code, 0);
        QCOMPARE(m.config("cursor").definition("notes")["env"]["KEY"].toText(), "newer");
    }
}

void ImportTest::anAllowedToolsListHasReadMoreWhileImported()
{
    const QMap<QString, QByteArray> texts{
        {"gemini", R"({"mcpServers": {"db": {"command": "db", "includeTools": [ "query" ]}}})"},
        {"codex", "[mcp_servers.db]\ncommand = 'db'\nenabled_tools = [ 'query' ]\n"}};
    for (const QString& client : texts.keys()) {
        Machine m;
        m.put(client, texts[client]);
        QCOMPARE(m.import(client).code, 0);
        QVERIFY(m.text(client).contains("db_read_more"));
        QCOMPARE(m.import(client, "--undo").code, 0);
        QCOMPARE(m.text(client), texts[client]);

        QCOMPARE(m.import(client).code, 0);
        QCOMPARE(m.run({"set", "db", "--env", "K=v"}).code, 0);
        QCOMPARE(m.run({"eject"}).code, 0);
        QVERIFY(m.text(client).contains("query") && !m.text(client).contains("read_more"));
    }
}

void ImportTest::neverSharesAServerThatDependsOnItsClientsFolder()
{
    for (const char* word : {".", "../x", "--root=.", ".:/work", "src/index.js", "$PWD/x"})
        QVERIFY2(!(Entry{.command = {"s", word}, .options = {.shared = true}}).hasWorker(), word);
    for (const char* word : {"@a/b", "mcp/git", "/a b/c.js", "https://h.test/a.json", "--root=/srv"})
        QVERIFY2(!dependsOnClientFolder({.command = {"s", word}}), word);

    Machine m;
    m.put("cursor", R"({"mcpServers": {"files": {"command": "files", "args": ["."]}}})");
    VERIFY_CONTAINS(m.run({"import", "--client", "cursor", "--yes", "--shared"}).out, "not shared");
    QCOMPARE(m.run({"set", "files", "--shared"}).code, 2);
    QCOMPARE(m.run({"add", "other", "--shared", "--", "files", "--root=."}).code, 2);
    QVERIFY(!m.read(settingsPath).contains("shared"));
}

void ImportTest::refusesASecondValueForAFlag()
{
    Machine m;
    QCOMPARE(m.run({"add", "notes", "--", "notes"}).code, 0);
    const Outcome outcome = m.run({"install", "notes", "--client", "cursor", "--client", "zed"});
    QCOMPARE(outcome.code, 2);
    VERIFY_CONTAINS(outcome.err, "--client: it takes one value");
    QCOMPARE(m.run({"set", "notes", "--cwd", "/a", "--cwd", "/b"}).code, 2);
}

void ImportTest::mergesOnlyIdenticalDefinitions()
{
    Machine m;
    m.put("cursor", notesConfig);
    m.put("gemini", QByteArray(notesConfig).replace("\"notes\":", "\"same\":"));
    m.put("cline", QByteArray(notesConfig).replace("hunter2", "other"));
    for (const char* client : {"cursor", "gemini", "cline"})
        QCOMPARE(m.import(client).code, 0);
    QCOMPARE(m.entries(), (QStringList{"notes", "notes-cline"}));

    QCOMPARE(m.import("cursor", "--undo").code, 0);
    QCOMPARE(m.entries(), (QStringList{"notes", "notes-cline"}));
    QCOMPARE(m.import("gemini", "--undo").code, 0);
    QCOMPARE(m.entries(), QStringList{"notes-cline"});
}

void ImportTest::plansThatWereMadeTogetherApplyOneAfterAnother()
{
    const ScratchHome home;
    std::vector<adoption::Plan> plans;
    for (const char* id : {"cursor", "gemini", "windsurf"}) {
        putFile(home.path(configs[id]), notesConfig);
        plans.push_back(adoption::planImport(*clients::findClient(id).value()).value());
    }
    plans[1].rows[0].entry.options.maxWait = 1s;
    putFile(home.path(configs["windsurf"]), QByteArray(notesConfig).replace("hunter2", "newer"));

    QCOMPARE(adoption::applyImport(plans[0]).value().rows[0].entry.name, "notes");
    QCOMPARE(adoption::applyImport(plans[1]).value().rows[0].entry.name, "notes-gemini");
    const adoption::Plan stale = adoption::applyImport(plans[2]).value();
    VERIFY_CONTAINS(stale.rows[0].summary, "has changed");
    QVERIFY(loadEntry("notes-gemini").value().options.maxWait == 1s);
}

void ImportTest::anImportThatWasCutShortCanBeRepeatedOrUndone()
{
    for (const bool repeats : {false, true}) {
        Machine m;
        m.put("cursor", notesConfig);
        QCOMPARE(m.import("cursor").code, 0);
        // As after a kill just before the last write.
        m.put("cursor", notesConfig);
        if (repeats)
            VERIFY_CONTAINS(m.import("cursor").out, "merge");
        QCOMPARE(m.import("cursor", "--undo").code, 0);
        QCOMPARE(m.text("cursor"), notesConfig);
        QCOMPARE(m.entries(), QStringList());
    }
}

void ImportTest::aConfigThatCannotBeWrittenLeavesNoEntry()
{
    Machine m;
    m.put("cursor", notesConfig);
    QVERIFY(QFile::setPermissions(m.pathOf(configs["cursor"]), QFile::ReadOwner));
    VERIFY_CONTAINS(m.import("cursor").err, "read-only");
    QCOMPARE(m.text("cursor"), notesConfig);
    QCOMPARE(m.entries(), QStringList());
}

void ImportTest::recordsFromANewerReleaseAreLeftAlone()
{
    Machine m;
    const QByteArray newer = R"({"version": 2})";
    m.put("cursor", notesConfig);
    m.write(importRecords, newer);
    VERIFY_CONTAINS(m.import("cursor").err, "newer release");
    QCOMPARE(m.read(importRecords), newer);
    QCOMPARE(m.text("cursor"), notesConfig);
}

void ImportTest::removeGivesTheOriginalBack()
{
    Machine m;
    m.put("cursor", notesConfig);
    QCOMPARE(m.import("cursor").code, 0);
    const QByteArray imported = m.text("cursor");
    m.put("cursor", imported + "oops");
    QCOMPARE(m.run({"remove", "notes"}).code, 1);
    QCOMPARE(m.entries(), QStringList{"notes"});

    m.put("cursor", imported);
    VERIFY_CONTAINS(m.run({"remove", "notes"}).out, "back to Cursor");
    QCOMPARE(m.text("cursor"), notesConfig);
    QCOMPARE(m.entries(), QStringList());
}

} // namespace bk::test

#include "ImportTest.moc"
