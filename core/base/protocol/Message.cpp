#include "base/protocol/Message.h"

#include "base/platform/Bytes.h"
#include "base/protocol/Revision.h"

#include <QRegularExpression>

namespace bk {
namespace {

constexpr qsizetype idSearchBytes = 512;

Message envelope(std::vector<Json::Member> members)
{
    members.insert(members.begin(), {"jsonrpc", R"("2.0")"_json});
    return Message::from(Json::object(members)).value();
}

bool isId(const Json& id)
{
    return id.isString() || id.type() == Json::Type::Number;
}

} // namespace

Result<Json> parseWireJson(QByteArray text)
{
    if (text.startsWith(byteOrderMark))
        std::fill_n(text.data(), byteOrderMark.size(), ' ');
    auto json = Json::parse(text);
    // The official SDKs replace bytes that are not UTF-8, such as those of a Windows code page.
    if (!json && !text.isValidUtf8())
        json = Json::parse(QString::fromUtf8(text).toUtf8());
    constexpr auto none = std::string_view::npos;
    if (!json || (json->raw().find('\n') == none && json->raw().find('\r') == none))
        return json;
    // Valid JSON has line breaks between tokens only.
    QByteArray line = json->bytes();
    line.removeIf([](char c) { return c == '\n' || c == '\r'; });
    return Json::fromValid(std::move(line));
}

std::optional<std::vector<Json>> itemsOf(const Json& list)
{
    std::vector<Json> items = list.elements(maxListItems + 1);
    return items.size() > maxListItems ? std::nullopt : std::optional(std::move(items));
}

Result<std::vector<Json>> splitBatch(const Json& array)
{
    if (auto items = itemsOf(array))
        return std::move(*items);
    return fail(QString("it is a batch of more than %1 messages").arg(maxListItems));
}

std::optional<Message> Message::from(const Json& json)
{
    const Json::Members members = json.members();
    if (members["jsonrpc"].toString() != "2.0")
        return {};
    Message message;
    message.json_ = json;
    message.id_ = members["id"];
    if (const Json method = members["method"]) {
        if (!method.isString() || (message.id_ && !isId(message.id_)))
            return {};
        message.kind_ = message.id_ ? Kind::Request : Kind::Notification;
        message.method_ = methodNamed(method.toString());
        message.methodName_ = method;
        message.params_ = members["params"];
        message.paramMembers_ = message.params_.members();
        return message;
    }
    message.kind_ = Kind::Response;
    if (const Json error = members["error"]; error.isObject())
        message.error_ = error;
    else
        message.result_ = members["result"];
    if (!message.error_ && !(message.result_ && isId(message.id_)))
        return {};
    return message;
}

Message Message::request(const Json& id, Method method, const Json& params)
{
    return envelope({{"id", id}, {"method", Json::string(nameOf(method))}, {"params", params}});
}

Message Message::notification(Method method, const Json& params)
{
    return request({}, method, params);
}

Message Message::reply(const Json& id, const Json& result)
{
    return envelope({{"id", id}, {"result", result}});
}

Message Message::errorReply(const Json& id, RpcError code, const QString& text)
{
    const Json error = Json::object({{"code", Json::number(static_cast<int>(code))}, {"message", Json::text(text)}});
    return envelope({{"id", id ? id : "null"_json}, {"error", error}});
}

Message Message::cancellation(const Json& id, const QString& reason)
{
    return notification(Method::Cancelled, Json::object({{"requestId", id}, {"reason", Json::text(reason)}}));
}

Message Message::withId(const Json& id) const
{
    if (id == id_)
        return *this;
    if (!id_)
        return from(json_.with("id", id)).value();

    // Every request passes here, so its fields are moved to the new text and not read again.
    Message message = *this;
    message.json_ = json_.replaced(id_, id);
    const auto move = [&](Json& slice) { slice = message.json_.sliceAfterReplacing(json_, id_, slice); };
    for (Json* slice : {&message.methodName_, &message.params_, &message.result_, &message.error_})
        move(*slice);
    for (Json::Member& member : message.paramMembers_)
        move(member.value);
    message.id_ = message.json_.sliceAt(id_.raw().data() - json_.raw().data(), id.size());
    return message;
}

Message Message::withParams(const Json& params) const
{
    return params_ ? replaced(params_, params) : from(json_.with("params", params)).value();
}

Message Message::withResult(const Json& result) const
{
    const bool isSame = result.raw().data() == result_.raw().data() && result.size() == result_.size();
    return isSame ? *this : replaced(result_, result);
}

Message Message::replaced(const Json& part, const Json& replacement) const
{
    return from(json_.replaced(part, replacement)).value();
}

Result<std::vector<Message>> messagesIn(QByteArray text)
{
    const auto elements = parseWireJson(std::move(text)).and_then([](const Json& json) {
        return json.isArray() ? splitBatch(json) : std::vector{json};
    });
    if (!elements)
        return fail(elements.error());
    std::vector<Message> messages;
    for (const Json& element : *elements) {
        auto message = Message::from(element);
        if (!message)
            return fail("it is no JSON-RPC message");
        messages.push_back(std::move(*message));
    }
    return messages;
}

std::string idKey(const Json& id)
{
    return id.isString() ? '"' + id.toString() : std::string(id.raw());
}

bool echoesId(const Json& echo, const Json& id)
{
    return echo == id || idKey(echo) == idKey(id) || (echo.toNumber() && echo.toNumber() == id.toNumber());
}

QByteArray endsOf(const QByteArray& text)
{
    return text.size() > 2 * idSearchBytes ? text.first(idSearchBytes) + text.last(idSearchBytes) : text;
}

Json salvageId(const QByteArray& text)
{
    static const QString id = R"re("id"\s*:\s*(-?\d+|"(?:[^"\\]|\\.)*")\s*)re";
    static const QString scalar = R"re("\w+"\s*:\s*"[^"\\]*"\s*)re";
    static const QRegularExpression first(R"(\A\s*\{\s*(?:)" + scalar + R"(,\s*)*)" + id + "[,}]");
    static const QRegularExpression last(R"(,\s*)" + id + R"((?:,\s*)" + scalar + R"()*\}\s*\z)");
    auto match = first.match(QString::fromUtf8(text.left(idSearchBytes)));
    if (!match.hasMatch())
        match = last.match(QString::fromUtf8(text.right(idSearchBytes)));
    return Json::parse(match.captured(1).toUtf8()).value_or(Json());
}

Json textBlock(const Json& text)
{
    return Json::object({{"type", R"("text")"_json}, {"text", text}});
}

Json textBlock(const QString& text)
{
    return textBlock(Json::text(text));
}

Json textResult(const QString& text)
{
    return Json::object({{"content", Json::array({textBlock(text)})}});
}

bool takesToolResult(const Message& request)
{
    return request.method() == Method::CallTool && !request.param("task");
}

Json toolError(const Message& call, const Json& text)
{
    return Json::object(
        {{"content", Json::array({textBlock(text)})}, {"isError", "true"_json}, revision::resultTypeFor(call)});
}

Message failureReply(const Message& request, const QString& text)
{
    return takesToolResult(request) ? Message::reply(request.id(), toolError(request, Json::text(text)))
                                    : Message::errorReply(request.id(), RpcError::Internal, text);
}

} // namespace bk
