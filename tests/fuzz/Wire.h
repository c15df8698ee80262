// A local socket of the target's own, in a temporary folder.
#pragma once

#include "base/platform/Stream.h"

#include <functional>

namespace bk::fuzz {

/// Calls `connect` with the socket's path, and returns the end that is accepted.
std::unique_ptr<Stream> acceptFrom(const std::function<void(const QString& path)>& connect);

/// Both ends of a new connection.
std::pair<std::unique_ptr<Stream>, std::unique_ptr<Stream>> connectedStreams();

/// Runs the event loop, and takes a long wait for a hang.
void runUntil(const std::function<bool()>& isDone);

} // namespace bk::fuzz
