#include "transport/adapter/Manifest.h"

#include "base/platform/Files.h"
#include "base/settings/Url.h"
#include "base/settings/Variables.h"
#include "transport/adapter/JsonDocument.h"
#include "transport/adapter/Schema.h"
#include "transport/adapter/Templates.h"

#include <QDir>

#include <set>

/// Qt's macro works only outside a namespace.
static void linkManifestResources()
{
    Q_INIT_RESOURCE(manifests);
}

namespace bk {
namespace {

QByteArray embeddedFile(const QString& name)
{
    linkManifestResources();
    QFile file(":/" + name);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

/// The schema that editors use settles the keys and their types, so the readers below check only what it cannot say.
Result<> checkShape(const Json& manifest)
{
    static const auto schema = parseDocument(embeddedFile("manifest.schema.json")).and_then([](const Json& json) {
        return Schema::compile(json, "manifest.schema.json");
    });
    return schema.and_then([&manifest](const Schema& shape) { return shape.check(manifest); });
}

Result<QUrl> readServiceUrl(const QString& text, const QProcessEnvironment& environment)
{
    // A variable that stands for the address itself stays legible, since errors have to say what was unreachable.
    const qsizetype address = text.startsWith("${") ? text.indexOf('}') + 1 : 0;
    const auto expanded = expandSecrets(text.sliced(address), "url", environment).and_then([&](const QString& rest) {
        return expandVariables(text.first(address), environment)
            .transform([&rest](const QString& start) { return start + rest; })
            .transform_error([](const QString& why) { return "url: " + why; });
    });
    if (!expanded)
        return fail(expanded.error());
    const QUrl url(expanded->trimmed());
    hideUrlSecrets(url);
    const bool hasHost = !url.host().isEmpty();
    if (url.isValid()
        && ((isHttp(url) && hasHost) || (url.scheme() == "tcp" && hasHost && url.port() > 0)
            || (url.scheme() == "unix" && !hasHost && url.path().startsWith('/'))))
        return url;
    const QString origin =
        address > 0 ? ", from " + text.sliced(2).section(QRegularExpression("[:}]"), 0, 0) + "," : "";
    return fail(QString("url: the URL%1 is relative or malformed; write an absolute one, like "
                        "http://127.0.0.1:8787/rpc, tcp://127.0.0.1:7420 or unix:///run/service.sock")
                    .arg(origin));
}

Result<> readHeaders(Manifest& manifest, const Json& headers, const QProcessEnvironment& environment)
{
    for (const auto& [key, value] : headers.members()) {
        const QString name = QString::fromStdString(key);
        const QString place = "headers." + name;
        if (!isHttp(manifest.url))
            return fail("headers: only an http or https service takes headers; a socket has `login`");
        if (!isHeaderName(name.toUtf8()))
            return fail(place + ": this is not a header's name; leave out spaces and the colon");
        if (const auto expanded = expandSecrets(value.toText(), place, environment); !expanded)
            return fail(expanded.error());
        if (const auto added = addHeader(manifest.headers, name + ": " + value.toText(), environment); !added)
            return fail(place + ": " + added.error());
    }
    return {};
}

using CallTemplate = std::function<RpcCall(const Json& arguments)>;

Result<CallTemplate> readCall(const Json& call, const Json& inputSchema, const QString& place,
                              const QProcessEnvironment& environment)
{
    const auto method = expandSecrets(call["method"].toText(), place + ".method", environment);
    if (!method)
        return fail(method.error());
    const auto params =
        compileParams(call["params"], inputSchema["properties"].members(), place + ".params", environment);
    if (!params)
        return fail(params.error());
    return [method = method->toStdString(), params = *params](const Json& arguments) {
        return RpcCall{method, params(arguments.members())};
    };
}

Result<> readLogin(Manifest& manifest, const Json& login, const QProcessEnvironment& environment)
{
    if (!login)
        return {};
    if (isHttp(manifest.url))
        return fail("login: only a tcp or unix service takes a login call; HTTP has `headers`");
    return readCall(login, {}, "login", environment).transform([&](const CallTemplate& call) {
        manifest.login = call({});
    });
}

Result<ManifestTool> readTool(const Json& tool, const QString& place, const QProcessEnvironment& environment)
{
    const Json inputSchema = tool["inputSchema"] ? tool["inputSchema"] : R"({"type":"object"})"_json;
    const auto schema = Schema::compile(inputSchema, place + ".inputSchema");
    if (!schema)
        return fail(schema.error());
    const auto call = readCall(tool, inputSchema, place, environment);
    if (!call)
        return fail(call.error());
    return ManifestTool{
        .name = tool["name"].toString(),
        .definition = tool.without("method").without("params").with("inputSchema", inputSchema),
        .isReadOnly = tool["annotations"]["readOnlyHint"].isTrue(),
        .callFor = [schema = *schema, call = *call](const Json& given) -> Result<RpcCall> {
            const Json arguments = given && given.type() != Json::Type::Null ? given : "{}"_json;
            if (const auto checked = schema.check(arguments); !checked)
                return fail("Invalid arguments: " + checked.error());
            return call(arguments);
        },
    };
}

Result<> readTools(Manifest& manifest, const Json& tools, const QProcessEnvironment& environment)
{
    std::set<std::string> names;
    for (const Json& json : tools.elements()) {
        const QString place = QString("tools[%1]").arg(manifest.tools.size());
        if (!names.insert(json["name"].toString()).second)
            return fail(QString("%1.name: an earlier tool is also named '%2'").arg(place, json["name"].toText()));
        auto tool = readTool(json, place, environment);
        if (!tool)
            return fail(tool.error());
        manifest.tools.push_back(std::move(*tool));
    }
    return {};
}

Result<> readResources(Manifest& manifest, const Json& resources)
{
    for (const Json& json : resources.elements()) {
        const QString place = QString("resources[%1]").arg(manifest.resources.size());
        const ManifestTool* tool = manifest.tool(json["tool"].toString());
        if (!tool)
            return fail(QString("%1.tool: no tool is named '%2'").arg(place, json["tool"].toText()));
        const auto uriTemplate =
            compileUriTemplate(json["uriTemplate"].toText(), tool->definition["inputSchema"], place + ".uriTemplate");
        if (!uriTemplate)
            return fail(uriTemplate.error());
        manifest.resources.push_back({
            .definition = json.without("tool"),
            .mimeType = json["mimeType"] ? json["mimeType"].toString() : "application/json",
            .tool = tool->name,
            .argumentsFor = *uriTemplate,
        });
    }
    return {};
}

} // namespace

const ManifestTool* Manifest::tool(std::string_view toolName) const
{
    const auto found = std::ranges::find(tools, toolName, &ManifestTool::name);
    return found == tools.end() ? nullptr : &*found;
}

Result<Manifest> parseManifest(const QByteArray& bytes, const QProcessEnvironment& environment)
{
    const auto json = parseDocument(bytes);
    if (!json)
        return fail(json.error());
    const auto keys = json->members();
    Manifest manifest{.name = keys["name"].toText(), .description = keys["description"].toText()};
    return checkShape(*json)
        .and_then([&] { return readServiceUrl(keys["url"].toText(), environment); })
        .transform([&](const QUrl& url) { manifest.url = url; })
        .and_then([&] { return readHeaders(manifest, keys["headers"], environment); })
        .and_then([&] { return readLogin(manifest, keys["login"], environment); })
        .and_then([&] { return readTools(manifest, keys["tools"], environment); })
        .and_then([&] { return readResources(manifest, keys["resources"]); })
        .transform([&] {
            if (const auto limit = keys["maxResponseBytes"].toNumber())
                manifest.maxResponseBytes = static_cast<qint64>(*limit);
            return std::move(manifest);
        });
}

Result<Manifest> loadManifest(const QString& source, const QProcessEnvironment& environment)
{
    const QStringList shipped = shippedManifests();
    const auto bytes =
        shipped.contains(source) ? embeddedFile("manifests/" + source + ".json") : readFile(source, Manifest::maxFile);
    if (!bytes)
        return fail(bytes.error() + (QFile::exists(source) ? "" : "; the shipped manifests are " + shipped.join(", ")));
    return parseManifest(*bytes, environment).transform_error([&source](const QString& why) {
        return source + ": " + why;
    });
}

QString storedManifestSource(const QString& source)
{
    return shippedManifests().contains(source) ? source : QFileInfo(source).absoluteFilePath();
}

QStringList shippedManifests()
{
    linkManifestResources();
    QStringList names;
    for (const QFileInfo& file : QDir(":/manifests").entryInfoList())
        names += file.completeBaseName();
    names.sort();
    return names;
}

} // namespace bk
