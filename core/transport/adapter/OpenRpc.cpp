#include "transport/adapter/OpenRpc.h"

#include "transport/adapter/JsonDocument.h"
#include "transport/adapter/Manifest.h"
#include "transport/adapter/SchemaPlan.h"

#include <QRegularExpression>

#include <map>
#include <set>

namespace bk {
namespace {

/// Turns any text into a name that is valid for a tool and not yet in `taken`.
QString claimName(QString text, std::set<QString>& taken)
{
    constexpr qsizetype longest = 64;
    static const QRegularExpression invalid("[^A-Za-z0-9_-]");
    text.replace(invalid, "_");
    QString name = text.left(longest);
    for (int n = 2; !taken.insert(name).second; ++n) {
        const QString suffix = '_' + QString::number(n);
        name = text.left(longest - suffix.size()) + suffix;
    }
    return name;
}

/// The summary, then the description.
Json proseOf(const Json& described)
{
    QStringList parts{described["summary"].toText().trimmed(), described["description"].toText().trimmed()};
    parts.removeAll(QString());
    parts.removeDuplicates();
    return parts.isEmpty() ? Json() : Json::text(parts.join("\n\n"));
}

/// The document, with its references looked up once each.
class OpenRpcDocument {
public:
    explicit OpenRpcDocument(Json root) : root_(std::move(root)) {}

    Json at(const QString& reference)
    {
        const auto [entry, isNew] = targets_.try_emplace(reference);
        if (isNew)
            entry->second = resolveReference(root_, reference);
        return entry->second;
    }

    /// A method or parameter with a name, given in place or by reference.
    Result<Json> named(Json node, const QString& place)
    {
        std::set<QString> seen;
        while (const Json reference = node["$ref"]) {
            node = at(reference.toText());
            if (!node || !seen.insert(reference.toText()).second)
                return fail(QString("%1: '%2' leads to nothing in this document").arg(place, reference.toText()));
        }
        if (node["name"].toText().isEmpty())
            return fail(place + ".name: is required");
        return node;
    }

private:
    Json root_;
    std::map<QString, Json> targets_;
};

/// Copies schemas for one tool, without what cannot be checked, and gathers those they refer to for its `$defs`.
class SchemaCopier {
public:
    SchemaCopier(OpenRpcDocument& document, QStringList& omissions) : document_(document), omissions_(omissions) {}

    Json copy(const Json& schema)
    {
        if (schema.isArray()) {
            auto schemas = schema.elements();
            std::ranges::transform(schemas, schemas.begin(), [this](const Json& element) { return copy(element); });
            return Json::array(schemas);
        }
        if (!schema.isObject())
            return schema;
        auto members = schema.members();
        for (auto& [keyword, setting] : members)
            setting = copySetting(keyword, setting);
        Json copied = Json::object(members);
        // These two apply to what the omitted keyword left over, and would now refuse too much.
        if (schema["patternProperties"])
            copied = copied.without("additionalProperties");
        return schema["prefixItems"] ? copied.without("items") : copied;
    }

    /// No value if nothing was referred to.
    Json definitions()
    {
        Json::Members copies;
        while (copies.size() < wanted_.size()) {
            const QString reference = wanted_[copies.size()];
            copies.push_back({names_[reference].toStdString(), copy(document_.at(reference))});
        }
        return copies.empty() ? Json() : Json::object(copies);
    }

private:
    Json copySetting(const std::string& keyword, const Json& setting)
    {
        switch (kindOfKeyword(keyword)) {
        case KeywordKind::Annotation: return keyword.starts_with('$') ? Json() : setting;
        case KeywordKind::Definitions: return {};
        case KeywordKind::Reference: return copyReference(setting.toText());
        case KeywordKind::Schemas: return copy(setting);
        case KeywordKind::SchemasByName: {
            auto members = setting.members();
            for (auto& member : members)
                member.value = copy(member.value);
            return Json::object(members);
        }
        case KeywordKind::Value: break;
        }
        if (planSchema(Json::object({{keyword, setting}}), {}))
            return setting;
        return omit(QString::fromStdString(keyword) + ": " + QString::fromUtf8(setting.bytes()).left(60));
    }

    Json copyReference(const QString& reference)
    {
        if (!document_.at(reference))
            return omit("$ref: " + reference);
        if (!names_.contains(reference)) {
            names_[reference] = claimName(reference.section('/', -1), taken_);
            wanted_.push_back(reference);
        }
        return Json::text("#/$defs/" + names_[reference]);
    }

    Json omit(const QString& what)
    {
        omissions_ += what;
        return {};
    }

    OpenRpcDocument& document_;
    QStringList& omissions_;
    std::vector<QString> wanted_;
    std::map<QString, QString> names_;
    std::set<QString> taken_{""};
};

Result<Json> toolForMethod(const Json& method, const QString& name, const QString& place, OpenRpcDocument& document,
                           QStringList& omissions)
{
    // A document must not be able to have the user's variables sent to the service.
    if (method["name"].toText().contains("${"))
        return fail(place + ".name: a manifest would take its ${ for a variable");
    SchemaCopier copier(document, omissions);
    Json::Members properties;
    Json::Members byName;
    std::vector<Json> byPosition;
    std::vector<Json> required;
    for (const Json& node : method["params"].elements()) {
        const QString here = place + QString(".params[%1]").arg(properties.size());
        const auto parameter = document.named(node, here);
        if (!parameter)
            return fail(parameter.error());
        const Json key = (*parameter)["name"];
        if (properties[key.toString()])
            return fail(QString("%1.name: an earlier parameter is also named '%2'").arg(here, key.toText()));
        const Json schema = copier.copy((*parameter)["schema"]);
        const Json prose = proseOf(*parameter);
        properties.push_back({key.toString(), schema.with("description", prose ? prose : schema["description"])});
        byPosition.push_back(Json::object({{"$arg", key}}));
        byName.push_back({key.toString(), byPosition.back()});
        if ((*parameter)["required"].isTrue())
            required.push_back(key);
    }
    const bool isPositional = method["paramStructure"].toString() == "by-position";
    return Json::object({
        {"name", Json::text(name)},
        {"description", proseOf(method)},
        {"inputSchema", Json::object({{"type", Json::string("object")},
                                      {"properties", Json::object(properties)},
                                      {"required", required.empty() ? Json() : Json::array(required)},
                                      {"additionalProperties", Json::boolean(false)},
                                      {"$defs", copier.definitions()}})},
        {"method", method["name"]},
        {"params", isPositional ? Json::array(byPosition) : Json::object(byName)},
    });
}

Result<Json> toolsForMethods(const Json& root, QStringList& omissions)
{
    OpenRpcDocument document(root);
    std::set<QString> names;
    std::vector<Json> tools;
    for (const Json& node : root["methods"].elements()) {
        const QString place = QString("methods[%1]").arg(tools.size());
        const auto tool = document.named(node, place).and_then([&](const Json& method) {
            return toolForMethod(method, claimName(method["name"].toText(), names), place, document, omissions);
        });
        if (!tool)
            return fail(tool.error());
        tools.push_back(*tool);
    }
    if (tools.empty())
        return fail("methods: there are none; an OpenRPC document lists them under this key");
    return Json::array(tools);
}

/// With each of the server's variables at its default.
Result<QString> firstServerUrl(const Json& root)
{
    const auto servers = root["servers"].elements();
    const Json server = servers.empty() ? Json() : servers.front();
    QString url = server["url"].toText();
    for (const auto& [name, variable] : server["variables"].members()) {
        const QString blank = '{' + QString::fromStdString(name) + '}';
        url.replace('$' + blank, blank).replace(blank, variable["default"].toText());
    }
    if (!url.contains("://") || url.contains('{'))
        return fail("servers: the document gives no absolute URL; pass --url URL");
    return url;
}

/// Loads the manifest as a user's would be. A URL's variables belong to where it will run, so they get a placeholder.
Result<> checkDraft(const Json& manifest, const QByteArray& text)
{
    if (text.size() >= Manifest::maxFile)
        return fail("its manifest would be over the limit of 4 MiB; remove the methods that you do not need");
    const bool hasVariables = manifest["url"].toText().contains("${");
    return parseManifest(hasVariables ? manifest.with("url", Json::string("http://localhost")).bytes() : text, {})
        .transform([](const Manifest&) {})
        .transform_error([](const QString& why) {
            return why.startsWith("url:") ? why + "; pass it with --url" : "its manifest would be refused at " + why;
        });
}

} // namespace

Result<DraftManifest> draftManifest(const QByteArray& openRpc, const QString& url)
{
    const auto root = parseDocument(openRpc);
    if (!root)
        return fail(root.error());
    DraftManifest draft;
    const auto tools = toolsForMethods(*root, draft.omissions);
    if (!tools)
        return fail(tools.error());
    const auto address = url.isEmpty() ? firstServerUrl(*root) : url;
    if (!address)
        return fail(address.error());
    const Json info = (*root)["info"];
    const Json manifest = Json::object({
        {"name", info["title"].toText().isEmpty() ? Json::string("service") : info["title"]},
        {"description", proseOf(info)},
        {"url", Json::text(*address)},
        {"tools", *tools},
    });
    draft.text = indented(manifest);
    draft.omissions.removeDuplicates();
    return checkDraft(manifest, draft.text).transform([&draft] { return draft; });
}

} // namespace bk
