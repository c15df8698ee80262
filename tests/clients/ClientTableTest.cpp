#include "manage/clients/Install.h"
#include "manage/clients/Launch.h"
#include "tests/support/Scratch.h"
#include "tests/support/Suite.h"

#include <QDir>
#include <QScopeGuard>
#include <QTest>

#include <filesystem>
#include <future>

namespace bk::test {

class ClientTableTest : public QObject {
    Q_OBJECT
private slots:
    void knowsThePathsOfEachSystem();
    void followsTheVariablesThatMoveAConfig();
    void choosesBetweenAClientsTwoFiles();
    void detectsAClientByItsFileOrFolder();
    void everyClientTakesAnEntryAndGivesItsFileBack();
    void aNameStaysTextOrIsRefusedWithTheCause();
    void waitsForClinesLockUnlessItIsAbandoned();
};

using namespace clients;

namespace {

const Client& clientNamed(const char* id)
{
    return *findClient(id).value();
}

QString fileOf(const char* id, System system, const std::map<QString, QString>& variables = {},
               const QString& home = "/h")
{
    UserFolders user{system, home};
    for (const auto& [name, value] : variables)
        user.environment.insert(name, value);
    return clientNamed(id).locate(user);
}

} // namespace

void ClientTableTest::knowsThePathsOfEachSystem()
{
    QCOMPARE(fileOf("claude-desktop", System::MacOs),
             "/h/Library/Application Support/Claude/claude_desktop_config.json");
    QCOMPARE(fileOf("claude-code", System::Windows), "/h/.claude.json");
    QCOMPARE(fileOf("cursor", System::Linux), "/h/.cursor/mcp.json");
    QCOMPARE(fileOf("vscode", System::Linux), "/h/.config/Code/User/mcp.json");
    QCOMPARE(fileOf("vscode", System::Windows, {{"APPDATA", "/a"}}), "/a/Code/User/mcp.json");
    QCOMPARE(fileOf("zed", System::MacOs, {{"XDG_CONFIG_HOME", "/x"}}), "/h/.config/zed/settings.json");
    QCOMPARE(fileOf("zed", System::Windows, {{"APPDATA", "/a"}}), "/a/Zed/settings.json");
    QCOMPARE(fileOf("codex", System::MacOs), "/h/.codex/config.toml");
    QCOMPARE(fileOf("cline", System::Linux), "/h/.cline/data/settings/cline_mcp_settings.json");
}

void ClientTableTest::followsTheVariablesThatMoveAConfig()
{
    const auto moved = [](const char* id, const char* variable) {
        return fileOf(id, System::Linux, {{variable, "/v"}, {"XDG_CONFIG_HOME", "/x"}});
    };
    QCOMPARE(moved("claude-code", "CLAUDE_CONFIG_DIR"), "/v/.claude.json");
    QCOMPARE(moved("vscode", "VSCODE_PORTABLE"), "/v/user-data/User/mcp.json");
    QCOMPARE(moved("vscode", "VSCODE_APPDATA"), "/v/Code/User/mcp.json");
    QCOMPARE(moved("zed", "FLATPAK_XDG_CONFIG_HOME"), "/v/zed/settings.json");
    QCOMPARE(moved("zed", "OTHER"), "/x/zed/settings.json");
    QCOMPARE(moved("gemini", "GEMINI_CLI_HOME"), "/v/.gemini/settings.json");
    QCOMPARE(moved("codex", "CODEX_HOME"), "/v/config.toml");
    QCOMPARE(moved("cline", "CLINE_MCP_SETTINGS_PATH"), "/v");
    QCOMPARE(moved("cline", "CLINE_DATA_DIR"), "/v/settings/cline_mcp_settings.json");
    QCOMPARE(moved("cline", "CLINE_DIR"), "/v/data/settings/cline_mcp_settings.json");
    QCOMPARE(fileOf("codex", System::Linux, {{"CODEX_HOME", ""}}), "/h/.codex/config.toml");
}

void ClientTableTest::choosesBetweenAClientsTwoFiles()
{
    const ScratchHome home;
    const auto chosen = [](const char* id, System system) { return fileOf(id, system, {}, QDir::homePath()); };
    for (const char* file : {".codeium/windsurf/mcp_config.json", ".config/devin/mcp_config.json"}) {
        putFile(home.path(file), "{}");
        QCOMPARE(chosen("windsurf", System::Linux), home.path(file));
    }

    const QString packaged =
        home.path("AppData/Local/Packages/Claude_x/LocalCache/Roaming/Claude/claude_desktop_config.json");
    QVERIFY(makePrivateFolder(home.path("AppData/Local/Packages/Claude_x")));
    QCOMPARE(chosen("claude-desktop", System::Windows), packaged);
    for (const QString& file : {home.path("AppData/Roaming/Claude/claude_desktop_config.json"), packaged}) {
        putFile(file, "{}");
        QCOMPARE(chosen("claude-desktop", System::Windows), file);
    }
}

void ClientTableTest::detectsAClientByItsFileOrFolder()
{
    const ScratchHome home;
    const auto restorePath = qScopeGuard([path = qgetenv("PATH")] { qputenv("PATH", path); });
    qputenv("PATH", home.path("bin").toUtf8());
    QVERIFY(detectedClients().empty());
    putFile(home.path(".claude.json"), "");
    QVERIFY(makePrivateFolder(home.path(".codex")));
    QCOMPARE(detectedClients(), (std::vector{&clientNamed("claude-code"), &clientNamed("codex")}));
}

void ClientTableTest::everyClientTakesAnEntryAndGivesItsFileBack()
{
    const ScratchHome home;
    QCOMPARE(clientTable().size(), 9U);
    for (const Client& client : clientTable()) {
        QCOMPARE(errorOf(install(client, "docs")), "");
        QCOMPARE(bytesOf(client.configFile()).trimmed(), configText(client, "docs").value().toUtf8());
        QCOMPARE(install(client, "docs").value().action, Change::Action::None);
    }
    QCOMPARE(uninstallEverywhere("docs").clients.size(), 9U);
    for (const Client& client : clientTable())
        QCOMPARE(QFileInfo(client.configFile()).dir().entryList({"*.json*", "*.toml"}, QDir::AllEntries | QDir::Hidden),
                 QStringList());
}

void ClientTableTest::aNameStaysTextOrIsRefusedWithTheCause()
{
    const ScratchHome home;
    const QString name = R"(<b>"my" docs</b> \ %1 ü)";
    for (const Client& client : clientTable()) {
        if (const auto installed = install(client, name); client.syntax == Syntax::Toml)
            VERIFY_CONTAINS(errorOf(installed), "it allows only ASCII letters");
        else
            QCOMPARE(nameLaunching(loadConfig(client).value(), name), name);
    }
    VERIFY_CONTAINS(errorOf(install(clientNamed("gemini"), "a$HOME")), "would read $HOME in 'a$HOME' as a variable");
    QCOMPARE(errorOf(install(clientNamed("zed"), "a${HOME}")), "");
}

void ClientTableTest::waitsForClinesLockUnlessItIsAbandoned()
{
    namespace fs = std::filesystem;
    const ScratchHome home;
    const Client& cline = clientNamed("cline");
    const QString lock = cline.configFile() + ".lock";
    putFile(lock + "/owner", "");
    auto installing = std::async(std::launch::async, [&cline] { return errorOf(install(cline, "docs")); });
    QVERIFY(installing.wait_for(100ms) == std::future_status::timeout);
    putFile(cline.configFile(), R"({"written": "under the lock"})");
    fs::last_write_time(lock.toStdString(), fs::file_time_type::clock::now() - 1min);
    QCOMPARE(installing.get(), "");
    VERIFY_CONTAINS(bytesOf(cline.configFile()), R"("under the lock", "mcpServers")");
    QVERIFY(!QFile::exists(lock));
}

const Suite<ClientTableTest> clientTableSuite;

} // namespace bk::test

#include "ClientTableTest.moc"
