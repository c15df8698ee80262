// The rule for `read_more` that an import adds to Claude Code's permissions.
#include "tests/adoption/Machine.h"

namespace bk::test {
namespace {

const QString rulesFile = ".claude/settings.json";
const QByteArray dbConfig = R"({"mcpServers": {"db": {"command": "db"}}})";
const QByteArray queryAllowed = R"({"permissions": {"allow": ["mcp__db__query"]}})";

struct ClaudeMachine : Machine {
    explicit ClaudeMachine(const QByteArray& rules)
    {
        put("claude-code", dbConfig);
        write(rulesFile, rules);
    }
};

} // namespace

class ApprovalsTest : public QObject {
    Q_OBJECT
private slots:
    void addsTheRuleAndGivesTheSameBytesBack()
    {
        const QList<std::pair<QByteArray, QByteArray>> layouts{
            {R"({"permissions":{"allow":["Read",@"mcp__db__query"],"deny":["mcp__db__drop"]}})", " "},
            {"{\"permissions\": {\"allow\": [ // mine\r\n\t@\"mcp__db__get_*\", /* too */\r\n]}}\r\n", "\r\n\t"}};
        for (const auto& [layout, space] : layouts) {
            const QByteArray before = QByteArray(layout).replace('@', "");
            const QByteArray after = QByteArray(layout).replace('@', QByteArray("\"mcp__db__db_read_more\"," + space));
            for (const QStringList& command : {QStringList{"import", "--client", "claude-code", "--undo"},
                                               QStringList{"remove", "db"}, QStringList{"eject"}}) {
                ClaudeMachine m(before);
                VERIFY_CONTAINS(m.run({"import", "--client", "claude-code"}).out, "mcp__db__db_read_more");
                QCOMPARE(m.read(rulesFile), before);
                QCOMPARE(m.import("claude-code").code, 0);
                QCOMPARE(m.read(rulesFile), after);
                QCOMPARE(m.run(command).code, 0);
                QCOMPARE(m.read(rulesFile), before);
            }
        }
    }

    void leavesOtherFilesAlone()
    {
        for (const char* rules : {R"({"permissions": {"allow": ["mcp__db2__query", "Read", 7]}})",
                                  R"({"permissions": {"allow": ["mcp__db__query", "mcp__db"]}})",
                                  R"({"permissions": {"allow": ["mcp__db__*"]}})",
                                  R"({"permissions": {"allow": ["mcp__db__query", "mcp__db__db_read_more"]}})",
                                  R"({"permissions": {"allow": ["mcp__db__query"], "deny": ["mcp__db"]}})",
                                  R"({"permissions": {"allow": ["mcp__db__query"], "deny": ["mcp__*"]}})",
                                  R"({"permissions": {"allow": ["mcp__db__query"], "ask": ["mcp__db__db_read_more"]}})",
                                  R"({"permissions": {"allow": "mcp__db__query"}})",
                                  R"({"permissions": {"allow": ["mcp__db__query")", ""}) {
            ClaudeMachine m(rules);
            const Outcome imported = m.import("claude-code");
            QCOMPARE(imported.code, 0);
            QVERIFY2(!imported.out.contains("read_more"), rules);
            QCOMPARE(m.read(rulesFile), QByteArray(rules));
            QCOMPARE(m.import("claude-code", "--undo").code, 0);
            QCOMPARE(m.read(rulesFile), QByteArray(rules));
        }
    }

    void namesTheServerAsTheClientDoesAndTheToolAfterTheEntry()
    {
        ClaudeMachine m(R"({"permissions": {"allow": ["mcp__my_db__query"]}})");
        m.put("cursor", dbConfig);
        m.put("claude-code", R"({"mcpServers": {"my.db": {"command": "db"}}})");
        QCOMPARE(m.import("cursor").code, 0);
        QCOMPARE(m.import("claude-code").code, 0);
        VERIFY_CONTAINS(m.read(rulesFile), "mcp__my_db__db_read_more");
    }

    void undoKeepsLaterEditsAndSurvivesDamage()
    {
        const QList<std::pair<QByteArray, QByteArray>> edits{
            {R"({"permissions": {"allow": ["Read", "mcp__db__db_read_more"]}})",
             R"({"permissions": {"allow": ["Read"]}})"},
            {R"({"permissions": {"allow": [ "mcp__db__db_read_more" ]}})", R"({"permissions": {"allow": []}})"},
            {"{oops", "{oops"}};
        for (const auto& [edited, undone] : edits) {
            ClaudeMachine m(queryAllowed);
            QCOMPARE(m.import("claude-code").code, 0);
            m.write(rulesFile, edited);
            QCOMPARE(m.import("claude-code", "--undo").code, 0);
            QCOMPARE(m.read(rulesFile), undone);
            QCOMPARE(m.text("claude-code"), dbConfig);
        }
    }

    void aMissingOrReadOnlyFileFailsNothing()
    {
        ClaudeMachine m(queryAllowed);
        QVERIFY(QFile::setPermissions(m.pathOf(rulesFile), QFile::ReadOwner));
        const Outcome imported = m.import("claude-code");
        QCOMPARE(imported.code, 0);
        VERIFY_CONTAINS(imported.out, "mcp__db__db_read_more was not added");
        QCOMPARE(m.read(rulesFile), queryAllowed);

        QVERIFY(QFile::setPermissions(m.pathOf(rulesFile), QFile::ReadOwner | QFile::WriteOwner));
        QVERIFY(QFile::remove(m.pathOf(rulesFile)));
        QCOMPARE(m.import("claude-code", "--undo").code, 0);
        QCOMPARE(m.import("claude-code").code, 0);
        QVERIFY(!QFile::exists(m.pathOf(rulesFile)));
    }

    void aRepeatedImportStillOwnsTheRule()
    {
        ClaudeMachine m(queryAllowed);
        QCOMPARE(m.import("claude-code").code, 0);
        m.put("claude-code", dbConfig);
        QCOMPARE(m.import("claude-code").code, 0);
        QCOMPARE(m.read(rulesFile).count("read_more"), 1);
        QCOMPARE(m.import("claude-code", "--undo").code, 0);
        QCOMPARE(m.read(rulesFile), queryAllowed);
    }
};

const Suite<ApprovalsTest> approvalsSuite;

} // namespace bk::test

#include "ApprovalsTest.moc"
