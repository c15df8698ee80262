#include "relay/filters/catalogue/Listings.h"

#include "base/protocol/Revision.h"

namespace bk {
namespace {

/// Keeps a `connect` from remembering its worker's placeholder as the server's word.
constexpr std::string_view placeholderKey = "bridgekeeper/placeholder";
constexpr std::string_view unknownMethodKey = "bridgekeeper/unknownMethod";
/// Each is listed again after every reconnect, and a resource list can have any number of pages.
constexpr size_t maxPagesShown = 64;

Json withListChanged(const Json& result)
{
    Json capabilities = result["capabilities"];
    for (const ListKind& kind : listKinds) {
        if (const Json capability = capabilities[kind.capability]; capability.isObject())
            capabilities = capabilities.with(kind.capability, capability.with("listChanged", "true"_json));
    }
    return capabilities ? result.with("capabilities", capabilities) : result;
}

} // namespace

void Listings::learn(const Message& request, const Json& result)
{
    const Json::Members members = result.members();
    if (catalogue() != nullptr && !members["_meta"][placeholderKey] && !revision::asksForInput(members))
        catalogue()->remember(keyOf(request), result);
}

void Listings::learnUnknown(const Message& request)
{
    if (catalogue() != nullptr)
        catalogue()->remember(keyOf(request), Json().with(unknownMethodKey, "true"_json));
}

Json Listings::show(const Message& request, const Json& result)
{
    if (request.method() == Method::Initialize)
        return withListChanged(result);
    // A client without a handshake hears of changes only through a subscription of its own.
    if (listKindOf(request.method()) != nullptr && context_.handshake) {
        if (const std::string key = keyOf(request); shown_.size() < maxPagesShown || shown_.contains(key))
            shown_.insert_or_assign(key, Shown{request, result});
    }
    return result;
}

std::optional<Message> Listings::compare(const Message& request, const Json& result)
{
    const auto shown = shown_.find(keyOf(request));
    if (shown == shown_.end())
        return {};
    const ListKind& kind = *listKindOf(request.method());
    const Json::Members before = std::exchange(shown->second.result, result).members();
    const Json::Members after = result.members();
    if (before[kind.member] == after[kind.member] && before["nextCursor"].isString() == after["nextCursor"].isString())
        return {};
    return Message::notification(kind.changed);
}

std::vector<Message> Listings::requestsShown() const
{
    std::vector<Message> requests;
    requests.reserve(shown_.size());
    for (const auto& [key, shown] : shown_)
        requests.push_back(shown.request);
    return requests;
}

Json Listings::recall(const Message& request) const
{
    const Json result = catalogue() != nullptr ? catalogue()->recall(keyOf(request)) : Json();
    return result[unknownMethodKey] ? Json() : result;
}

std::optional<Message> Listings::freshReply(const Message& request) const
{
    const Json result =
        catalogue() != nullptr && catalogue()->isFresh(keyOf(request)) ? catalogue()->recall(keyOf(request)) : Json();
    if (result[unknownMethodKey])
        return Message::errorReply(request.id(), RpcError::MethodNotFound, "Method not found");
    return result ? std::optional(Message::reply(request.id(), result)) : std::nullopt;
}

Json Listings::placeholder(const Message& request, const QString& server)
{
    const Json mark = Json().with(placeholderKey, "true"_json);
    if (const ListKind* kind = listKindOf(request.method()))
        return Json::object({{std::string(kind->member), "[]"_json}, {"_meta", mark}});
    return Json::object({{"protocolVersion", revision::negotiate(request.param("protocolVersion"))},
                         {"capabilities", R"({"tools":{},"prompts":{},"resources":{}})"_json},
                         {"serverInfo", Json::object({{"name", Json::text(server)}, {"version", R"("0")"_json}})},
                         {"_meta", mark}});
}

std::string Listings::keyOf(const Message& request) const
{
    const Json::Members meta = request.param("_meta").members();
    // A worker has fitted its lists to the client, and no other client may get them.
    return catalogueKeyOf(context_.handshake)
        .append(meta[revision::versionKey].raw())
        .append(meta[revision::capabilitiesKey].raw())
        .append(context_.policy.isBehindWorker ? context_.clientName(request).toStdString() : "")
        .append(nameOf(request.method()))
        .append(request.param("cursor").raw());
}

} // namespace bk
