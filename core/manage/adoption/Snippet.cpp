#include "manage/adoption/Snippet.h"

#include "base/platform/UserFile.h"
#include "manage/adoption/Definition.h"
#include "manage/clients/JsonText.h"

#include <array>

namespace bk::adoption {
namespace {

constexpr qsizetype maxSnippetLength = 1 << 20;

bool isOneDefinition(const Json& value)
{
    const Json::Members fields = value.members();
    const auto isText = [&fields](const char* key) { return fields[key].isString(); };
    return std::ranges::any_of(std::array{"command", "url", "serverUrl", "httpUrl"}, isText)
           || fields["command"]["path"].isString() || fields["transport"]["type"].isString();
}

Json serversIn(const Json& root)
{
    // VS Code's settings.json nests them under `mcp`.
    for (const Json& servers : {root["mcpServers"], root["servers"], root["context_servers"], root["mcp"]["servers"]}) {
        if (servers.isObject() && !isOneDefinition(servers))
            return servers;
    }
    return root;
}

Result<clients::JsonText> parseSnippet(const QByteArray& bytes)
{
    const auto parse = [](const QByteArray& text) {
        return clients::JsonText::parse(text, clients::Syntax::JsonWithTrailingCommas);
    };
    auto whole = parse(bytes);
    if (whole)
        return whole;
    auto members = parse('{' + bytes + "\n}");
    return members || bytes.trimmed().startsWith('"') ? members : whole;
}

} // namespace

Result<std::vector<PastedServer>> readSnippet(const QString& text)
{
    if (text.size() > maxSnippetLength)
        return fail("the snippet is longer than 1 MiB; paste just the servers");
    const auto parsed = parseSnippet(withoutByteOrderMark(text.toUtf8()).value_or(QByteArray()));
    if (!parsed)
        return fail("the snippet is not JSON: " + parsed.error());
    const Json root = parsed->value({});
    if (isOneDefinition(root))
        return std::vector<PastedServer>{{{}, entryFrom({}, root)}};

    std::vector<PastedServer> servers;
    for (const auto& [key, definition] : serversIn(root).members()) {
        const QString name = QString::fromStdString(key);
        if (definition.isObject())
            servers.push_back({name, entryFrom(name, definition)});
    }
    if (servers.empty())
        return fail(R"(the snippet holds no server; one needs a "command" or a "url")");
    return servers;
}

} // namespace bk::adoption
