#include "manage/adoption/AllowedTools.h"

#include "base/protocol/ReadMoreName.h"

#include <algorithm>
#include <array>

namespace bk::adoption {
namespace {

/// Gemini's and Codex's. Cline's `autoApprove` hides no tool, and an approval is the user's to give.
constexpr std::array allowedToolKeys{"includeTools", "enabled_tools"};

bool listsTool(const Json& list, const std::string& tool)
{
    return std::ranges::count(list.elements(), tool, &Json::toString) != 0;
}

} // namespace

Json withReadMoreAllowed(Json definition, const QString& entry)
{
    const std::string tool = readMoreToolName(readMoreStem(entry));
    for (const char* key : allowedToolKeys) {
        if (const Json list = definition[key]; !list.elements().empty() && !listsTool(list, tool))
            definition = definition.with(key, list.appended(Json::string(tool)));
    }
    return definition;
}

Json withoutReadMoreAllowed(Json definition, const QString& entry, const Json& original)
{
    const std::string tool = readMoreToolName(readMoreStem(entry));
    for (const char* key : allowedToolKeys) {
        std::vector<Json> tools = definition[key].elements();
        const auto isReadMore = [&tool](const Json& name) { return name.toString() == tool; };
        if (!listsTool(original[key], tool) && std::erase_if(tools, isReadMore) != 0)
            definition = definition.with(key, Json::array(tools));
    }
    return definition;
}

} // namespace bk::adoption
