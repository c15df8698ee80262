#include "tests/support/Messages.h"

namespace bk::test {

Message messageIn(const QByteArray& text)
{
    return Message::from(Json::parse(text).value_or(Json())).value_or(Message());
}

QString textOf(const Message& reply)
{
    const std::vector<Json> blocks = reply.result()["content"].elements();
    return (blocks.empty() ? reply.error()["message"] : blocks.front()["text"]).toText();
}

bool isToolError(const Message& reply)
{
    return reply.result()["isError"].isTrue();
}

} // namespace bk::test
