// The input is a line with a call's arguments, a line with a resource's URI, and a manifest or an OpenRPC document.
#include "tests/fuzz/Input.h"
#include "tests/fuzz/Targets.h"
#include "transport/adapter/Facade.h"
#include "transport/adapter/JsonDocument.h"
#include "transport/adapter/OpenRpc.h"
#include "transport/adapter/Schema.h"

namespace bk::fuzz {
namespace {

void checkRequest(const Manifest& manifest, Method method, const Json& params)
{
    const Message request = Message::request("1"_json, method, params);
    const auto outcome = facade::resolve(manifest, request);
    if (const auto* reply = std::get_if<Message>(&outcome))
        return REQUIRE(isJsonLine(reply->json()));
    const Json& sent = std::get<RpcCall>(outcome).params;
    REQUIRE(!sent || isJsonLine(sent));
    REQUIRE(isJsonLine(facade::replyFrom(manifest, request, Message::reply("1"_json, params)).json()));
}

/// Whatever a schema takes, its negation refuses.
void checkNegation(const Json& schema, const Json& arguments)
{
    if (schema.raw().contains("$ref") || !arguments.isObject())
        return;
    const auto verdict = Schema::compile(schema, {}).value().check(arguments);
    const auto negation = Schema::compile(Json::object({{"not", schema}}), {});
    if (negation && (verdict || !verdict.error().startsWith("cannot be checked")))
        REQUIRE(negation->check(arguments).has_value() != verdict.has_value());
}

void checkUse(const Manifest& manifest, const Json& arguments, const QString& uri)
{
    for (const Method method : {Method::Initialize, Method::ListTools, Method::ListTemplates})
        checkRequest(manifest, method, "{}"_json);
    checkRequest(manifest, Method::ReadResource, Json().with("uri", Json::text(uri)));
    for (const ManifestTool& tool : manifest.tools) {
        checkRequest(manifest, Method::CallTool,
                     Json::object({{"name", Json::string(tool.name)}, {"arguments", arguments}}));
        checkNegation(tool.definition["inputSchema"], arguments);
    }
}

} // namespace

void checkManifests(const QByteArray& input)
{
    static const QString secret = "kept-from-every-error";
    QByteArray document = expanded(input);
    const bool hasGuessedSecret = document.contains(secret.last(5).toUtf8());
    const Json arguments = parseWireJson(takeLine(document)).value_or(Json());
    const QString uri = QString::fromUtf8(takeLine(document));
    const auto json = parseDocument(document);
    if (!json)
        return REQUIRE(!json.error().isEmpty());
    REQUIRE(parseDocument("\xEF\xBB\xBF" + indented(*json).replace("\n", "\r\n")).value().size() <= json->size());

    if ((*json)["methods"]) {
        const auto draft = draftManifest(document, {});
        if (!draft)
            return REQUIRE(!draft.error().isEmpty());
        return checkUse(parseManifest(draft->text, {}).value(), arguments, uri);
    }
    QProcessEnvironment environment;
    environment.insert("TOKEN", secret);
    const auto manifest = parseManifest(document, environment);
    if (!manifest)
        return REQUIRE(!manifest.error().isEmpty() && (hasGuessedSecret || !manifest.error().contains(secret)));
    checkUse(*manifest, arguments, uri);
}

} // namespace bk::fuzz
