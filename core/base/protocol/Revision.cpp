#include "base/protocol/Revision.h"

#include "base/platform/Program.h"

namespace bk::revision {

Json askedBy(const Message& request)
{
    return request.method() == Method::Initialize ? Json() : request.param("_meta")[versionKey];
}

bool isStateless(const Message& request)
{
    return static_cast<bool>(askedBy(request));
}

Json::Member resultTypeFor(const Message& request)
{
    return {"resultType", isStateless(request) ? R"("complete")"_json : Json()};
}

bool isOrdinaryError(const Message& reply)
{
    return std::ranges::any_of(std::array{RpcError::MethodNotFound, RpcError::InvalidParams, RpcError::HeaderMismatch,
                                          RpcError::MissingCapability},
                               [&reply](RpcError code) { return reply.hasError(code); });
}

Json metaFor(const Json& handshakeParams)
{
    // Tasks became an extension that works in another way, and nobody can say any more that roots have changed.
    Json capabilities = handshakeParams["capabilities"].without("tasks");
    if (const Json roots = capabilities["roots"])
        capabilities = capabilities.with("roots", roots.without("listChanged"));
    return Json::object({{std::string(versionKey), Json::string(stateless)},
                         {std::string(capabilitiesKey), capabilities},
                         {std::string(clientInfoKey), handshakeParams["clientInfo"]}});
}

Json handshakeFrom(const Json& discovery, const Json& handshakeParams)
{
    const Json::Members found = discovery.members();
    const std::vector<Json> versions = found["supportedVersions"].elements(maxListItems);
    if (std::ranges::find(versions, stateless, &Json::toString) == versions.end())
        return {};
    const Json server = found["_meta"][serverInfoKey];
    return Json::object({{"protocolVersion", negotiate(handshakeParams["protocolVersion"])},
                         {"capabilities", found["capabilities"].without("tasks")},
                         {"serverInfo", server ? server : R"({"name":"server","version":"0"})"_json},
                         {"instructions", found["instructions"]}});
}

std::optional<Message> questionFrom(const Json& inputRequest, const Json& id)
{
    Json params = inputRequest["params"];
    // The older revision wants an id for each elicitation by URL.
    if (params["mode"].toString() == "url" && !params["elicitationId"])
        params = params.with("elicitationId", id);
    return Message::from(Json::object(
        {{"jsonrpc", R"("2.0")"_json}, {"id", id}, {"method", inputRequest["method"]}, {"params", params}}));
}

Json negotiate(const Json& requested)
{
    const bool known = std::ranges::find(withHandshake, requested.toString()) != withHandshake.end();
    return known ? requested : Json::string(withHandshake.back());
}

bool asksForInput(const Json::Members& result)
{
    return result["resultType"].toString() == "input_required";
}

Message ownHandshake()
{
    const Json client =
        Json::object({{"name", R"("bridgekeeper")"_json}, {"version", Json::string(program::version())}});
    return Message::request("0"_json, Method::Initialize,
                            Json::object({{"protocolVersion", Json::string(withHandshake.back())},
                                          {"capabilities", "{}"_json},
                                          {"clientInfo", client}}));
}

} // namespace bk::revision
