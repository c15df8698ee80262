// How a command talks to a running Supervisor. Every wait is bounded, since a Supervisor may be stopped or stuck.
#pragma once

#include "app/cli/Command.h"
#include "base/ipc/Observer.h"

namespace bk::cli {

/// Handles events until `condition` holds or `patience` has run out; returns whether it holds.
bool waitUntil(const std::function<bool()>& condition, Duration patience);

/// Waits until the observer has its first status, or is no longer attached.
Result<> awaitStatus(const Observer& observer);

/// Says that none runs.
Exit noSupervisor();

/// Waits until the Supervisor has acted. Returns false when none runs.
Result<bool> giveOrder(const control::Order& order);

/// Has a running Supervisor follow the saved settings. The change stands either way, so a failure is a warning.
void announceSettings();
/// conclude() for a change to the settings, which it announces first.
Exit concludeChange(const Result<>& result, const QString& success);

} // namespace bk::cli
