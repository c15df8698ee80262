#include "transport/upstream/http/StatelessHeaders.h"

#include "base/platform/Log.h"
#include "base/protocol/Revision.h"

#include <cmath>

namespace bk {
namespace {

using Mirror = StatelessHeaders::Mirror;
constexpr std::string_view mirrorKey = "x-mcp-header";

QByteArray headerValue(const std::string& text)
{
    const QByteArray value = QByteArray::fromStdString(text);
    const bool isPlain = std::ranges::all_of(value, [](char c) { return c >= ' ' && c <= '~'; })
                         && value == value.trimmed() && !(value.startsWith("=?base64?") && value.endsWith("?="));
    return isPlain ? value : "=?base64?" + value.toBase64() + "?=";
}

bool mentionsMirror(const Json& json)
{
    return json.raw().contains(mirrorKey);
}

bool holdsAnnotation(const Json& json)
{
    if (!mentionsMirror(json))
        return false;
    const auto isOrHolds = [](const Json::Member& member) {
        return member.key == mirrorKey || holdsAnnotation(member.value);
    };
    return std::ranges::any_of(json.members(), isOrHolds)
           || std::ranges::any_of(json.elements(maxListItems), holdsAnnotation);
}

bool isMirrorable(const Json& type)
{
    std::vector<Json> types = type.isArray() ? type.elements(maxListItems) : std::vector{type};
    std::erase(types, R"("null")"_json);
    return !types.empty() && std::ranges::all_of(types, [](const Json& one) {
        return one.toString() == "string" || one.toString() == "integer" || one.toString() == "boolean";
    });
}

/// Returns why the schema's annotations are not valid; null when they are.
const char* collectMirrors(const Json& schema, const std::vector<std::string>& path, std::vector<Mirror>& mirrors)
{
    if (!mentionsMirror(schema))
        return nullptr;
    const Json::Members keywords = schema.members();
    for (const auto& [keyword, value] : keywords) {
        if (keyword == mirrorKey) {
            const QByteArray name = value.toText().toUtf8();
            const QByteArray header = "Mcp-Param-" + name;
            const auto isSame = [&header](const Mirror& other) {
                return other.header.compare(header, Qt::CaseInsensitive) == 0;
            };
            if (!isHeaderName(name) || std::ranges::any_of(mirrors, isSame))
                return "a header's name is not valid, or is repeated";
            if (path.empty() || !isMirrorable(keywords["type"]))
                return "a header mirrors something other than a string, an integer or a boolean";
            mirrors.push_back({header, path});
        } else if (keyword == "properties") {
            for (const auto& [name, property] : value.members()) {
                std::vector<std::string> deeper = path;
                deeper.push_back(name);
                if (const char* fault = collectMirrors(property, deeper, mirrors))
                    return fault;
            }
        } else if (keyword != "default" && keyword != "examples" && holdsAnnotation(value)) {
            return "a header is not reached through properties alone";
        }
    }
    return nullptr;
}

} // namespace

Headers StatelessHeaders::headersFor(const Message& request) const
{
    Headers headers{{"MCP-Protocol-Version", headerValue(revision::askedBy(request).toString())},
                    {"Mcp-Method", headerValue(request.methodName().toString())}};
    const Method method = request.method();
    if (method == Method::CallTool || method == Method::GetPrompt || method == Method::ReadResource)
        headers.push_back(
            {"Mcp-Name", headerValue(request.param(method == Method::ReadResource ? "uri" : "name").toString())});
    if (isAboutTask(method))
        headers.push_back({"Mcp-Name", headerValue(request.param("taskId").toString())});

    const auto mirrors = method == Method::CallTool ? mirrors_.find(request.param("name").toString()) : mirrors_.end();
    if (mirrors == mirrors_.end())
        return headers;
    for (const Mirror& mirror : mirrors->second) {
        Json value = request.param("arguments");
        for (const std::string& key : mirror.path)
            value = value[key];
        const auto number = value.toNumber();
        if (value.isString())
            headers.push_back({mirror.header, headerValue(value.toString())});
        else if (number && *number == std::trunc(*number))
            headers.push_back({mirror.header, QByteArray::number(*number, 'f', 0)});
        else if (number || value.type() == Json::Type::Boolean)
            headers.push_back({mirror.header, value.bytes()});
    }
    return headers;
}

Json StatelessHeaders::learn(const Json& listResult)
{
    auto tools = itemsOf(listResult["tools"]);
    if (!tools)
        return listResult;
    const size_t removed = std::erase_if(*tools, [this](const Json& tool) {
        const Json::Members fields = tool.members();
        std::vector<Mirror> mirrors;
        const char* fault = collectMirrors(fields["inputSchema"], {}, mirrors);
        mirrors_.erase(fields["name"].toString());
        if (fault != nullptr)
            qCWarning(lcBridge).noquote()
                << QString("left out the tool %1, because %2").arg(log::excerpt(fields["name"].toText()), fault);
        else if (!mirrors.empty())
            mirrors_.emplace(fields["name"].toString(), std::move(mirrors));
        return fault != nullptr;
    });
    return removed == 0 ? listResult : listResult.with("tools", Json::array(*tools));
}

} // namespace bk
