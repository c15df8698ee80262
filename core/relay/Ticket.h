// The numbers by which servers know our messages. No id of a client reaches a server, nor the reverse.
#pragma once

#include "base/protocol/Json.h"

namespace bk {

/// Names one attempt to send one message. For a request it is also the JSON-RPC id.
using Ticket = qint32;
inline constexpr Ticket noTicket = 0;

/// Unique in this process. Tickets are numbers below 2^31, since some servers take no other ids. They count from a
/// random start, so that the id of another service in a server's log is not mistaken for one.
Ticket nextTicket();

Json idFor(Ticket ticket);
/// The ticket that an id names, also when a server has given it back as text; noTicket for any other id.
Ticket ticketIn(const Json& id);

} // namespace bk
