// A World with the configs of all nine clients in it.
#pragma once

#include "manage/clients/Config.h"
#include "tests/programs/Local.h"

namespace bk::test {

inline const QMap<QString, QString> configs{{"claude-desktop", desktopConfig},
                                            {"claude-code", ".claude.json"},
                                            {"cursor", ".cursor/mcp.json"},
                                            {"vscode", ".config/Code/User/mcp.json"},
                                            {"windsurf", ".codeium/windsurf/mcp_config.json"},
                                            {"zed", ".config/zed/settings.json"},
                                            {"gemini", ".gemini/settings.json"},
                                            {"codex", ".codex/config.toml"},
                                            {"cline", ".cline/data/settings/cline_mcp_settings.json"}};
inline const QByteArray notesConfig =
    R"({"mcpServers": {"notes": {"command": "notes", "env": {"KEY": "hunter2"}, "timeout": 5}}})";

struct Machine : World {
    void put(const QString& client, const QByteArray& text) const { write(configs[client], text); }
    QByteArray text(const QString& client) const { return read(configs[client]); }
    clients::Config config(const QString& client) const
    {
        return clients::Config::parse(*clients::findClient(client).value(), text(client)).value();
    }
    Outcome import(const QString& client, const QString& flag = "--yes")
    {
        return run({"import", "--client", client, flag});
    }
    QStringList entries() const
    {
        QStringList names;
        const Json settings = Json::parse(read(settingsPath)).value_or(Json());
        for (const Json& entry : settings["entries"].elements())
            names += entry["name"].toText();
        return names;
    }
};

} // namespace bk::test
