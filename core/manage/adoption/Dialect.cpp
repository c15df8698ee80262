#include "manage/adoption/Dialect.h"

#include <QRegularExpression>

#include <array>

namespace bk::adoption {
namespace {

constexpr Dialect pastedDialect{.honoursFolder = true, .splitsCommand = true};

constexpr std::array dialects{
    Dialect{.client = "claude-desktop"},
    Dialect{.client = "claude-code",
            .urlKey = "url",
            .httpType = "http",
            .sseType = "sse",
            .references = References::Braced},
    Dialect{.client = "cursor", .splitsCommand = true, .urlKey = "url", .references = References::EnvPrefix},
    Dialect{.client = "vscode",
            .honoursFolder = true,
            .urlKey = "url",
            .httpType = "http",
            .sseType = "sse",
            .references = References::EnvPrefix},
    Dialect{.client = "windsurf", .urlKey = "serverUrl", .references = References::EnvPrefix},
    Dialect{.client = "zed", .splitsCommand = true, .urlKey = "url", .sseType = nullptr},
    Dialect{.client = "gemini",
            .honoursFolder = true,
            .urlKey = "url",
            .httpType = "http",
            .sseType = "sse",
            .references = References::Braced},
    Dialect{.client = "codex",
            .honoursFolder = true,
            .urlKey = "url",
            .headersKey = "http_headers",
            .sseType = nullptr,
            .references = References::Keys},
    Dialect{.client = "cline",
            .honoursFolder = true,
            .urlKey = "url",
            .httpType = "streamableHttp",
            .sseType = "sse",
            .references = References::EnvPrefix},
};

} // namespace

Dialect dialectOf(const clients::Client* client)
{
    if (client == nullptr)
        return pastedDialect;
    const auto* found = std::ranges::find(dialects, std::string_view(client->id), &Dialect::client);
    Dialect dialect = found == dialects.end() ? Dialect() : *found;
    // Windsurf changed the key when it moved its file.
    if (std::string_view(dialect.client) == "windsurf" && !client->configFile().contains("/.codeium/"))
        dialect.urlKey = "url";
    return dialect;
}

QString variableIn(const QString& text, const clients::Client* client)
{
    static const QRegularExpression braced(R"(\$\{[^${}]++\})");
    static const QRegularExpression defaultValue(":-.*");
    QString variable = client != nullptr ? client->variableIn(text) : braced.match(text).captured();
    // A default value is left out, and a bare name is not quoted: either may be part of a password.
    if (variable.startsWith("${"))
        return variable.replace(defaultValue, "}");
    return variable.startsWith('$') ? "a $VARIABLE" : variable;
}

} // namespace bk::adoption
