#include "transport/adapter/Facade.h"

#include "base/platform/Log.h"
#include "base/platform/Program.h"
#include "base/protocol/JsonString.h"
#include "base/protocol/Revision.h"
#include "transport/adapter/Service.h"

namespace bk::facade {
namespace {

using Members = std::vector<Json::Member>;

Message resultFor(const Message& request, Members members)
{
    if (revision::askedBy(request) || request.method() == Method::Discover) {
        members.push_back({"resultType", R"("complete")"_json});
        // A manifest can be edited, and a service's data changes at any time.
        if (request.method() != Method::CallTool && request.method() != Method::Ping)
            members.insert(members.end(), {{"ttlMs", "0"_json}, {"cacheScope", R"("private")"_json}});
    }
    return Message::reply(request.id(), Json::object(members));
}

Message errorFor(const Message& request, RpcError code, const QString& text)
{
    if (request.method() != Method::CallTool)
        return Message::errorReply(request.id(), code, text);
    return Message::reply(request.id(), toolError(request, Json::text(text)));
}

Json supportedRevisions()
{
    return Json::array({Json::string(revision::stateless)});
}

Message unsupportedRevisionReply(const Message& request)
{
    const Message reply =
        Message::errorReply(request.id(), RpcError::UnsupportedRevision, "Unsupported protocol version");
    const Json data = Json::object({{"supported", supportedRevisions()}, {"requested", revision::askedBy(request)}});
    return reply.replaced(reply.error(), reply.error().with("data", data));
}

Message introduction(const Manifest& manifest, const Message& request)
{
    const Json server =
        Json::object({{"name", Json::text(manifest.name)}, {"version", Json::string(program::version())}});
    Members members{
        {"capabilities", manifest.resources.empty() ? R"({"tools":{}})"_json : R"({"tools":{},"resources":{}})"_json},
        {"instructions", manifest.description.isEmpty() ? Json() : Json::text(manifest.description)}};
    if (request.method() == Method::Initialize) {
        members.push_back({"protocolVersion", revision::negotiate(request.param("protocolVersion"))});
        members.push_back({"serverInfo", server});
    } else {
        members.push_back({"supportedVersions", supportedRevisions()});
        members.push_back({"_meta", Json().with(revision::serverInfoKey, server)});
    }
    return resultFor(request, members);
}

Json listOf(const Manifest& manifest, Method method)
{
    std::vector<Json> items;
    if (method == Method::ListTools)
        std::ranges::transform(manifest.tools, std::back_inserter(items), &ManifestTool::definition);
    else if (method == Method::ListTemplates)
        std::ranges::transform(manifest.resources, std::back_inserter(items), &ManifestResource::definition);
    return Json::array(items);
}

/// What a request asks to have run. Without a tool, the manifest offers no such thing.
struct Target {
    const ManifestTool* tool = nullptr;
    Json arguments;
    const ManifestResource* resource = nullptr;
};

Target targetOf(const Manifest& manifest, const Message& request)
{
    if (request.method() == Method::CallTool)
        return {manifest.tool(request.param("name").toString()), request.param("arguments")};
    if (request.method() == Method::ReadResource) {
        const QString uri = request.param("uri").toText();
        for (const ManifestResource& resource : manifest.resources) {
            if (const auto arguments = resource.argumentsFor(uri))
                return {manifest.tool(resource.tool), *arguments, &resource};
        }
    }
    return {};
}

Message unknownTargetReply(const Message& request)
{
    if (request.method() == Method::CallTool) {
        return Message::errorReply(request.id(), RpcError::InvalidParams,
                                   QString("There is no tool named '%1'; tools/list names those that exist.")
                                       .arg(log::excerpt(request.param("name").toText())));
    }
    if (request.method() == Method::ReadResource) {
        return Message::errorReply(request.id(),
                                   revision::askedBy(request) ? RpcError::InvalidParams : RpcError::ResourceNotFound,
                                   QString("'%1' matches none of the templates in resources/templates/list.")
                                       .arg(log::excerpt(request.param("uri").toText())));
    }
    return Message::errorReply(request.id(), RpcError::MethodNotFound, "Method not found");
}

Json emptyContents(const ManifestResource& resource, const Json& uri)
{
    const Json contents = Json::object({{"uri", uri}, {"text", Json::string({})}});
    return resource.mimeType.empty() ? contents : contents.with("mimeType", Json::string(resource.mimeType));
}

/// Puts `value`'s text into `slot`, an empty string in `reply`. Quoting it straight into the new line saves the several
/// copies that wrapping a large result level by level would make.
Message withText(const Message& reply, const Json& slot, const Json& value)
{
    const std::string_view frame = reply.json().raw();
    const auto inside = static_cast<size_t>(slot.raw().data() - frame.data()) + 1;
    QByteArray line;
    // Room for the worst case. Pages that are never written cost nothing.
    line.reserve(std::ssize(frame) + 2 * value.size() + Json::padding);
    line.append(frame.substr(0, inside));
    appendEscaped(line, value.raw());
    line.append(frame.substr(inside));
    return Message::from(Json::fromValid(std::move(line))).value();
}

} // namespace

std::variant<Message, RpcCall> resolve(const Manifest& manifest, const Message& request)
{
    const Method method = request.method();
    if (const Json asked = revision::askedBy(request); asked && asked.toString() != revision::stateless)
        return unsupportedRevisionReply(request);
    if (method == Method::Initialize || method == Method::Discover)
        return introduction(manifest, request);
    if (method == Method::Ping)
        return resultFor(request, {});
    if (const ListKind* kind = listKindOf(method))
        return resultFor(request, {{std::string(kind->member), listOf(manifest, method)}});

    const Target target = targetOf(manifest, request);
    if (target.tool == nullptr)
        return unknownTargetReply(request);
    auto call = target.tool->callFor(target.arguments);
    if (!call)
        return errorFor(request, RpcError::InvalidParams, "The call was not run: " + call.error());
    return std::move(*call);
}

const ManifestTool* toolBehind(const Manifest& manifest, const Message& request)
{
    return targetOf(manifest, request).tool;
}

Message replyFrom(const Manifest& manifest, const Message& request, const Message& serviceReply)
{
    if (serviceReply.error()) {
        return errorFor(request, RpcError::Internal,
                        QString("%1 answered with %2").arg(manifest.name, describeServiceError(serviceReply.error())));
    }
    const ManifestResource* resource = targetOf(manifest, request).resource;
    const char* member = resource != nullptr ? "contents" : "content";
    const Json item = resource != nullptr ? emptyContents(*resource, request.param("uri")) : textBlock(QString());
    const Message frame = resultFor(request, {{member, Json::array({item})}});
    return withText(frame, frame.result()[member].elements().front()["text"], serviceReply.result());
}

} // namespace bk::facade
