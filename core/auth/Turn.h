// Waits for a lock that other processes share, without holding up the event loop.
#pragma once

#include "platform/Files.h"

#include <QObject>

namespace bk::auth {

/// The lock is held for as long as a copy of this lives.
using Turn = std::shared_ptr<const FileLock>;

/// `done` does not run once `context` is destroyed. `meanwhile` runs each time the lock is found taken.
void awaitTurn(const QString& path, Duration patience, QObject* context, const Completion<Turn>& done,
               const std::function<void()>& meanwhile = {});

} // namespace bk::auth
