// An entry's settings as a relay's policy, with the defaults filled in.
#pragma once

#include "base/settings/Entry.h"
#include "relay/Policy.h"

namespace bk {

/// For the relay that reaches the server itself. It has no catalogue yet.
Policy policyFor(const Entry& entry);
/// For the relay in `connect`, when the entry has a worker. It only waits for that worker, and remembers its lists.
Policy policyBehindWorker(const Entry& entry);

} // namespace bk
