#include "tests/guard/GuardFixture.h"

namespace bk::test {

Json resultOf(const QByteArrayList& texts)
{
    std::vector<Json> blocks;
    blocks.reserve(static_cast<size_t>(texts.size()));
    for (const QByteArray& text : texts)
        blocks.push_back(R"({"type":"text"})"_json.with("text", Json::string(text.toStdString())));
    return Json::object({{"content", Json::array(blocks)}});
}

QByteArray papers(int count, int abstractBytes)
{
    QByteArrayList records;
    for (int id = 0; id < count; ++id) {
        records += QString(R"({"id":%1,"title":"Paper %1: Größe","abstract":"%2"})")
                       .arg(QString::number(id), QString(abstractBytes, 'x'))
                       .toUtf8();
    }
    return '[' + records.join(',') + ']';
}

QString summaryOf(const Message& reply)
{
    return reply.result()["content"].elements().at(0)["text"].toText();
}

QByteArray pageOf(const Message& reply)
{
    return QByteArray::fromStdString(reply.result()["content"].elements().at(1)["text"].toString());
}

Json cursorOf(const Message& reply)
{
    return reply.result()["_meta"]["bridgekeeper/nextCursor"];
}

QByteArray joined(const std::vector<Message>& replies)
{
    QByteArray text;
    for (const Message& reply : replies)
        text += pageOf(reply);
    return text;
}

GuardFixture::GuardFixture(qsizetype budget, qint64 capacity)
    : context(*this, {.server = "docs", .entry = "docs", .maxResultBytes = budget}, [](Instant) {}),
      pager(context, std::make_shared<ResultStore>(*this, capacity))
{
    pager.linkTo(session);
}

Message GuardFixture::exchange(Method method, const Json& params, const Json& result)
{
    const Json id = Json::number(++lastId);
    if (method == Method::Initialize)
        context.handshake = params;
    Request request(Message::request(id, method, params), time,
                    [this](const Reply& reply) { toClient.push_back(reply.message); });
    lastRequest = request.handle();
    pager.onRequest(std::move(request));
    if (result)
        sessionReplies(Message::reply(id, result));
    return toClient.empty() ? Message() : toClient.back();
}

void GuardFixture::sessionReplies(const Message& reply)
{
    std::move(session.requests.back()).answer(reply);
}

Message GuardFixture::call(const Json& result, std::string_view tool)
{
    return exchange(Method::CallTool, Json::object({{"name", Json::string(tool)}}), result);
}

Message GuardFixture::readMore(const Json& cursor, const Json& arguments)
{
    return exchange(Method::CallTool,
                    R"({"name":"docs_read_more"})"_json.with("arguments", arguments.with("cursor", cursor)), {});
}

std::vector<Message> GuardFixture::follow(const Message& first, const Json& arguments)
{
    std::vector<Message> replies{first};
    while (const Json cursor = cursorOf(replies.back()))
        replies.push_back(readMore(cursor, arguments));
    return replies;
}

} // namespace bk::test
