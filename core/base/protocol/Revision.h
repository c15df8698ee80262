// What differs between MCP's revisions. Those up to 2025-11-25 have a handshake; 2026-07-28 is stateless.
#pragma once

#include "base/protocol/Message.h"

namespace bk::revision {

inline constexpr std::array withHandshake{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"};
inline constexpr std::string_view stateless = "2026-07-28";

/// The `_meta` keys that stand in for the handshake in a stateless request.
inline constexpr std::string_view versionKey = "io.modelcontextprotocol/protocolVersion";
inline constexpr std::string_view capabilitiesKey = "io.modelcontextprotocol/clientCapabilities";
inline constexpr std::string_view serverInfoKey = "io.modelcontextprotocol/serverInfo";
inline constexpr std::string_view clientInfoKey = "io.modelcontextprotocol/clientInfo";
inline constexpr std::string_view logLevelKey = "io.modelcontextprotocol/logLevel";
inline constexpr std::string_view subscriptionKey = "io.modelcontextprotocol/subscriptionId";

/// The revision that a request names; no value for one from a client that shakes hands.
Json askedBy(const Message& request);
bool isStateless(const Message& request);
/// The member that a final result of ours needs for this request; it has no value for an older client's.
Json::Member resultTypeFor(const Message& request);
/// Whether a stateless server's error is about the request, and says nothing about the server's revision.
bool isOrdinaryError(const Message& reply);

/// The `_meta` that says what this `initialize` said.
Json metaFor(const Json& handshakeParams);
/// The handshake's result that says what this discovery said; no value unless the server speaks our stateless revision.
Json handshakeFrom(const Json& discovery, const Json& handshakeParams);
/// One of a result's `inputRequests` as a request to an older client.
std::optional<Message> questionFrom(const Json& inputRequest, const Json& id);

/// The revision with which we answer a handshake ourselves: the client's if we know it, else our newest.
Json negotiate(const Json& requested);

/// Whether a result is a stateless server's request for input, and so not the final one.
bool asksForInput(const Json::Members& result);

/// The handshake of a session that Bridgekeeper opens for itself.
Message ownHandshake();

} // namespace bk::revision
