#include "adapter/Manifest.h"

namespace bk {

const ManifestTool* Manifest::tool(std::string_view toolName) const
{
    const auto found = std::ranges::find(tools, toolName, &ManifestTool::name);
    return found == tools.end() ? nullptr : &*found;
}

} // namespace bk
