// Reads messages as tests look at them.
#pragma once

#include "base/protocol/Message.h"

namespace bk::test {

/// Empty for text that is no message.
Message messageIn(const QByteArray& text);

/// A tool result's first text, or an error's message.
QString textOf(const Message& reply);
bool isToolError(const Message& reply);

} // namespace bk::test
