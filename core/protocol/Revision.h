// What differs between MCP's revisions. Those up to 2025-11-25 have a handshake; 2026-07-28 is stateless.
#pragma once

#include "protocol/Message.h"

namespace bk::revision {

inline constexpr std::array withHandshake{"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"};

/// The `_meta` keys that stand in for the handshake in a stateless request.
inline constexpr std::string_view versionKey = "io.modelcontextprotocol/protocolVersion";
inline constexpr std::string_view capabilitiesKey = "io.modelcontextprotocol/clientCapabilities";
inline constexpr std::string_view serverInfoKey = "io.modelcontextprotocol/serverInfo";

/// The revision with which we answer a handshake ourselves: the client's if we know it, else our newest.
Json negotiate(const Json& requested);

/// Whether a result is a stateless server's request for input, and so not the final one.
bool asksForInput(const Json::Members& result);

/// The handshake of a session that Bridgekeeper opens for itself.
Message ownHandshake();

} // namespace bk::revision
