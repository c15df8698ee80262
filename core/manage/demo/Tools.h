// The demo server's tools: `echo`, `countdown` and `records`.
#pragma once

#include "base/protocol/Message.h"
#include "transport/server/Exchange.h"

namespace bk::demo {

/// The result of `tools/list`.
Json toolList();

/// Answers a `tools/call`, at once or over time.
void callTool(const Message& call, loopback::Exchange& exchange);

} // namespace bk::demo
