#include "relay/Profile.h"

#include "base/settings/ProfileIds.h"

#include <algorithm>

namespace bk {
namespace {

/// Names that several products share, such as `mcp` and `rmcp`, identify nobody and are left out.
constexpr std::array profiles{
    Profile{.id = "none", .resultsGoToModel = false},
    Profile{.id = "claude-code", .names = {"claude-code"}, .prefersStructuredContent = true},
    Profile{.id = "claude-desktop", .names = {"claude-ai", "local-agent-mode-*"}},
    // Cline drops the middle of a result that is longer than 8,000 characters.
    Profile{.id = "cline", .names = {"cline", "@cline-core"}, .maxPageBytes = 8000},
    // Codex's models call tools from JavaScript.
    Profile{.id = "codex", .names = {"codex-mcp-client"}, .resultsGoToModel = false},
    Profile{.id = "continue", .names = {"continue-client", "continue-cli-client"}},
    Profile{.id = "copilot-cli", .names = {"copilot-cli", "github-copilot-developer"}},
    Profile{.id = "cursor", .names = {"cursor", "cursor-vscode"}},
    Profile{.id = "gemini", .names = {"gemini-cli-mcp-client"}},
    Profile{.id = "goose", .names = {"goose", "goose-cli", "goose-desktop"}},
    Profile{.id = "jetbrains",
            .names = {"jetbrains-ai-assistant-client", "junie-client", "jetbrains-*-copilot-intellij"}},
    Profile{.id = "kilo", .names = {"kilo", "kilo-code"}, .maxPageLines = 2000},
    Profile{.id = "kiro", .names = {"q-dev-cli"}},
    Profile{.id = "opencode", .names = {"opencode"}, .maxPageLines = 2000},
    Profile{.id = "roo", .names = {"roo-code"}},
    Profile{.id = "vscode", .names = {"visual-studio-code*"}},
    Profile{.id = "windsurf", .names = {"windsurf", "windsurf-client"}},
    Profile{.id = "zed", .names = {"zed"}},
};
static_assert(std::ranges::equal(profiles, profileIds, {}, &Profile::id));

bool matches(std::string_view pattern, std::string_view name)
{
    const size_t star = pattern.find('*');
    if (star == std::string_view::npos)
        return !pattern.empty() && name == pattern;
    return name.starts_with(pattern.substr(0, star)) && name.substr(star).ends_with(pattern.substr(star + 1));
}

} // namespace

const Profile& profileWithId(const QString& id)
{
    const auto* found = std::ranges::find(profiles, id.toStdString(), &Profile::id);
    return found == profiles.end() ? profiles.front() : *found;
}

const Profile& profileOfClient(const QString& clientName)
{
    const std::string name = clientName.toLower().replace(' ', '-').replace('/', '-').toStdString();
    const auto* found = std::ranges::find_if(profiles, [&name](const Profile& profile) {
        return std::ranges::any_of(profile.names, [&name](std::string_view pattern) { return matches(pattern, name); });
    });
    return found == profiles.end() ? profiles.front() : *found;
}

} // namespace bk
