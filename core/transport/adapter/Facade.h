// The MCP server that a manifest describes: what it says for itself, which call a request stands for, and how the
// service's reply reads as MCP. It does no I/O.
#pragma once

#include "base/protocol/Message.h"
#include "transport/adapter/Manifest.h"

#include <variant>

namespace bk::facade {

/// The reply to a request that does not need the service, a faulty one included, or else the call to make.
std::variant<Message, RpcCall> resolve(const Manifest& manifest, const Message& request);

/// The tool behind a `tools/call` or `resources/read`; null for any other request, and when there is none.
const ManifestTool* toolBehind(const Manifest& manifest, const Message& request);

/// The reply to `request`, given the service's reply to its call.
Message replyFrom(const Manifest& manifest, const Message& request, const Message& serviceReply);

} // namespace bk::facade
