// Waits for a lock that other processes share, without holding up the event loop.
#pragma once

#include "base/platform/Files.h"

#include <QObject>

namespace bk::auth {

/// The lock is held for as long as a copy of this lives.
using HeldLock = std::shared_ptr<const FileLock>;

/// `done` does not run once `context` is destroyed. `onBusy` runs each time the lock is found taken.
void awaitLock(const QString& path, Duration timeout, QObject* context, const Completion<HeldLock>& done,
               const std::function<void()>& onBusy = {});

} // namespace bk::auth
