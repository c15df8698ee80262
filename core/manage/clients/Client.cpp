#include "manage/clients/Client.h"

#include "base/platform/Paths.h"

#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>

namespace bk::clients {
namespace {

/// The Windows package reads a private copy of the file, and the usual one only until that copy exists.
QString claudeDesktopFile(const UserFolders& user)
{
    const QString file = "/Claude/claude_desktop_config.json";
    QString usual = user.applicationSettings() + file;
    if (user.system != System::Windows)
        return usual;
    const QDir packages(user.variable("LOCALAPPDATA", user.home + "/AppData/Local") + "/Packages");
    for (const QString& package : packages.entryList({"Claude_*"}, QDir::Dirs)) {
        QString packaged = packages.filePath(package) + "/LocalCache/Roaming" + file;
        if (QFileInfo::exists(packaged) || !QFileInfo::exists(usual))
            return packaged;
    }
    return usual;
}

QString vsCodeFile(const UserFolders& user)
{
    const QString portable = user.variable("VSCODE_PORTABLE");
    const QString installed = user.variable("VSCODE_APPDATA", user.applicationSettings()) + "/Code";
    return (portable.isEmpty() ? installed : portable + "/user-data") + "/User/mcp.json";
}

/// Windsurf moved its config when it became Devin Desktop. A file that exists wins, then a folder.
QString windsurfFile(const UserFolders& user)
{
    const QFileInfo devin(user.dotConfig() + "/devin/mcp_config.json");
    const QFileInfo codeium(user.home + "/.codeium/windsurf/mcp_config.json");
    const bool hasMoved = devin.exists() || (devin.dir().exists() && !codeium.exists());
    return (hasMoved ? devin : codeium).filePath();
}

QString zedFile(const UserFolders& user)
{
    const QString folder =
        user.system == System::Linux ? user.variable("FLATPAK_XDG_CONFIG_HOME", user.dotConfig()) : user.dotConfig();
    return folder + (user.system == System::Windows ? "/Zed" : "/zed") + "/settings.json";
}

QString clineFile(const UserFolders& user)
{
    const QString data = user.variable("CLINE_DATA_DIR", user.variable("CLINE_DIR", user.home + "/.cline") + "/data");
    return user.variable("CLINE_MCP_SETTINGS_PATH", data + "/settings/cline_mcp_settings.json");
}

/// For a config at `path` in a folder that `variable` names, and otherwise at `usual` in the home folder.
auto inHome(const char* usual, const char* variable = nullptr, const char* path = nullptr)
{
    return [=](const UserFolders& user) -> QString {
        const QString moved = variable != nullptr ? user.variable(variable) : QString();
        return moved.isEmpty() ? user.home + usual : moved + (path != nullptr ? path : usual);
    };
}

bool isDetected(const Client& client)
{
    QString trace = client.configFile();
    if (QFileInfo::exists(trace))
        return true;
    for (int depth = 0; depth < client.ownFolderDepth; ++depth)
        trace = QFileInfo(trace).path();
    return (QFileInfo::exists(trace) && QDir(trace) != QDir(paths::userHome()))
           || (client.program != nullptr && !QStandardPaths::findExecutable(client.program).isEmpty());
}

} // namespace

QString Client::variableIn(const QString& text) const
{
    return variables != nullptr ? QRegularExpression(variables).match(text).captured() : QString();
}

Client Client::at(const QString& file) const
{
    Client moved = *this;
    moved.locate = [file](const UserFolders&) { return file; };
    return moved;
}

std::span<const Client> clientTable()
{
    static const std::vector<Client> table{
        {.id = "claude-desktop",
         .name = "Claude Desktop",
         .locate = claudeDesktopFile,
         .program = "claude-desktop",
         .afterEdit = "Quit Claude Desktop fully, from its tray icon too, and start it again.",
         .dialect = {.urlKey = nullptr}},
        {.id = "claude-code",
         .name = "Claude Code",
         .locate = inHome("/.claude.json", "CLAUDE_CONFIG_DIR"),
         .ownFolderDepth = 0,
         .program = "claude",
         .namesType = true,
         .variables = R"(\$\{[^}]+\})",
         .afterEdit = "Restart Claude Code.",
         .dialect = {.httpType = "http", .sseType = "sse", .references = References::Braced},
         .locateApprovals = inHome("/.claude/settings.json", "CLAUDE_CONFIG_DIR", "/settings.json")},
        {.id = "cursor",
         .name = "Cursor",
         .locate = inHome("/.cursor/mcp.json"),
         .program = "cursor",
         .syntax = Syntax::JsonWithTrailingCommas,
         .namesType = true,
         .variables = R"(\$\{[^}]+\})",
         .afterEdit = "Restart Cursor if it does not show the change.",
         .dialect = {.splitsCommand = true, .references = References::EnvPrefix}},
        {.id = "vscode",
         .name = "VS Code",
         .locate = vsCodeFile,
         .program = "code",
         .syntax = Syntax::JsonWithTrailingCommas,
         .serversKey = "servers",
         .namesType = true,
         .variables = R"(\$\{[^}]+\}|^~(?=[/\\]|$))",
         .afterEdit = "VS Code notices by itself, and asks whether you trust a new server.",
         .dialect = {.honoursFolder = true, .httpType = "http", .sseType = "sse", .references = References::EnvPrefix}},
        {.id = "windsurf",
         .name = "Windsurf",
         .locate = windsurfFile,
         .program = "windsurf",
         .syntax = Syntax::JsonWithTrailingCommas,
         .variables = R"(\$\{(env|file):[^}]+\})",
         .afterEdit = "Press Refresh in Windsurf's list of MCP servers, or restart it.",
         .dialect = {.references = References::EnvPrefix}},
        {.id = "zed",
         .name = "Zed",
         .locate = zedFile,
         .program = "zed",
         .syntax = Syntax::JsonWithTrailingCommas,
         .serversKey = "context_servers",
         .dialect = {.splitsCommand = true, .sseType = nullptr}},
        {.id = "gemini",
         .name = "Gemini CLI",
         .locate = inHome("/.gemini/settings.json", "GEMINI_CLI_HOME"),
         .program = "gemini",
         .syntax = Syntax::JsonWithComments,
         .variables = R"(\$\w+|\$\{[^}]+\})",
         .afterEdit = "Restart Gemini CLI.",
         .dialect = {.honoursFolder = true, .httpType = "http", .sseType = "sse", .references = References::Braced}},
        {.id = "codex",
         .name = "Codex",
         .locate = inHome("/.codex/config.toml", "CODEX_HOME", "/config.toml"),
         .program = "codex",
         .syntax = Syntax::Toml,
         .serversKey = "mcp_servers",
         .forbiddenInName = "[^A-Za-z0-9_:@/.-]",
         .nameRule = "only ASCII letters, digits and the signs _ - . : @ /",
         .afterEdit = "Restart Codex.",
         .dialect =
             {.honoursFolder = true, .headersKey = "http_headers", .sseType = nullptr, .references = References::Keys}},
        {.id = "cline",
         .name = "Cline",
         .locate = clineFile,
         .ownFolderDepth = 2,
         .program = "cline",
         .namesType = true,
         .variables = R"(\$\{env:[^}]+\})",
         .locksConfig = true,
         .dialect = {.honoursFolder = true,
                     .httpType = "streamableHttp",
                     .sseType = "sse",
                     .references = References::EnvPrefix}},
    };
    return table;
}

QStringList clientIds()
{
    QStringList ids;
    std::ranges::transform(clientTable(), std::back_inserter(ids), &Client::id);
    return ids;
}

Result<const Client*> findClient(const QString& id)
{
    const auto found = std::ranges::find(clientTable(), id, &Client::id);
    if (found == clientTable().end())
        return fail("it is not a known client; choose from: " + clientIds().join(", "));
    return &*found;
}

std::vector<const Client*> detectedClients()
{
    std::vector<const Client*> detected;
    for (const Client& client : clientTable()) {
        if (isDetected(client))
            detected.push_back(&client);
    }
    return detected;
}

} // namespace bk::clients
