#include "relay/filters/pager/ToolList.h"

#include "base/protocol/Message.h"
#include "base/protocol/ReadMoreName.h"

namespace bk {
namespace {

Json readMoreTool(const std::string& name)
{
    static const Json definition = parseWireJson(R"json({
"title":"Read more of a large result",
"description":"Reads on in a result of this server that began with PARTIAL RESULT. Pass the cursor from that summary. Use search, path or fields to get only what you need. It reads a stored copy and never runs the original tool again.",
"inputSchema":{"type":"object","required":["cursor"],"properties":{
"cursor":{"type":"string","description":"The cursor from the summary, copied exactly."},
"limit":{"type":"integer","minimum":1,"maximum":200,"description":"Records on a page; 50 by default."},
"path":{"type":"string","description":"A JSON Pointer from the top of the result, such as /items/0. Returns only that value."},
"search":{"type":"string","description":"Returns only the records or lines that contain this text, from the whole result or from path. Ignores case; not a pattern."},
"fields":{"type":"array","items":{"type":"string"},"description":"Returns only these keys of each record."}}},
"annotations":{"readOnlyHint":true,"idempotentHint":true,"openWorldHint":false}})json")
                                       .value();
    return definition.with("name", Json::string(name));
}

bool opensApp(const Json& meta)
{
    return meta["ui"]["resourceUri"] || meta["ui/resourceUri"];
}

} // namespace

void ToolList::nameAfter(const QString& server)
{
    if (!stem_.empty() || server.isEmpty())
        return;
    stem_ = readMoreStem(server);
    readMoreName_ = readMoreToolName(stem_);
}

Json ToolList::present(const std::vector<Json>& tools)
{
    std::vector<Json> shown;
    std::set<std::string> names;
    toolsWithApps_.clear();
    for (const Json& tool : tools) {
        const Json::Members fields = tool.members();
        const std::string& name = *names.insert(fields["name"].toString()).first;
        if (opensApp(fields["_meta"]))
            toolsWithApps_.insert(name);
        // A paged reply has no structuredContent, and clients reject that from a tool with an output schema.
        shown.push_back(fields["outputSchema"] && !hasApp(name) ? tool.without("outputSchema") : tool);
    }
    nameAfter("server");
    for (int number = 2; names.contains(readMoreName_); ++number)
        readMoreName_ = readMoreToolName(stem_ + std::to_string(number));
    shown.push_back(readMoreTool(readMoreName_));
    return Json::array(shown);
}

} // namespace bk
