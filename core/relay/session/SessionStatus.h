// Sums up the parts of a session that is switched on: for the filters, and for the user.
#pragma once

#include "base/ipc/Status.h"
#include "relay/Filter.h"
#include "relay/session/Dispatcher.h"

namespace bk {

ServerState::Status statusOf(const Connection& connection, const Breaker& breaker);

/// Its counts of calls are left at 0.
Health healthOf(const Connection& connection, const Breaker& breaker, const Error& reason, bool isStalled);

} // namespace bk
