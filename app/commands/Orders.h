// How a command talks to a running Supervisor. No wait depends on a Supervisor that is stopped or stuck.
#pragma once

#include "app/cli/Command.h"
#include "base/ipc/Observer.h"

namespace bk::cli {

inline constexpr Parameter nowFlag{"--now", "End the calls in flight instead of waiting for them",
                                   Parameter::Takes::Nothing};

/// Handles events until `condition` holds or `timeout` has run out; returns whether it holds.
bool waitUntil(const std::function<bool()>& condition, Duration timeout);

/// Waits until the observer has its first status, or is no longer attached.
Result<> awaitStatus(const Observer& observer);

/// Says that none runs.
Exit noSupervisor();

/// Waits until the Supervisor has acted. Returns false when none runs.
Result<bool> giveOrder(const control::Order& order);

/// Tells the attached Supervisor to quit, and waits until `hasEnded`. It waits for calls in flight however long they
/// take, and prints their entries. It gives up only on a Supervisor that has none or does not answer.
Result<> quitSupervisor(Observer& observer, bool isImmediate, const std::function<bool()>& hasEnded);

/// Has a running Supervisor follow the saved settings. The change stands either way, so a failure is a warning.
void announceSettings();
/// conclude() for a change to the settings, which it announces first.
Exit concludeChange(const Result<>& result, const QString& success);

} // namespace bk::cli
