// Checks that a Supervisor answers or that one could start, since most entries cannot work without it.
#pragma once

#include "base/ipc/Observer.h"
#include "manage/doctor/Checkup.h"

namespace bk {

/// The observer has tried to attach, and has been given time for its first status.
Checkup examineSupervisor(const Observer& observer);

} // namespace bk
