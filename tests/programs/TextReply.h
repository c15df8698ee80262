// The bytes of a server's reply with one text block.
#pragma once

#include "base/protocol/Message.h"

namespace bk::test {

inline QByteArray textReply(const Json& id, const QString& text)
{
    return Message::reply(id, textResult(text)).json().bytes();
}

} // namespace bk::test
