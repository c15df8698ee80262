// The values that `--profile` takes. The profiles themselves are in relay/Profile.cpp, in this order.
#pragma once

#include <array>
#include <string_view>

namespace bk {

inline constexpr auto profileIds = std::to_array<std::string_view>(
    {"none", "claude-code", "claude-desktop", "cline", "codex", "continue", "copilot-cli", "cursor", "gemini", "goose",
     "jetbrains", "kilo", "kiro", "opencode", "roo", "vscode", "windsurf", "zed"});

} // namespace bk
