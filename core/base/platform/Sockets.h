// Where the systems' TCP sockets differ, for code that holds sockets of its own.
#pragma once

#include "base/platform/Descriptor.h"

#include <QtGlobal>

namespace bk::sockets {

/// These take the system's number for an error.
bool wasRefused(long error);
bool wasReset(long error);

/// Call before connecting to loopback. Windows would retry a closed port for two seconds.
void reportRefusalAtOnce(qintptr socket);

/// Takes over a socket that a library opened. It then suits a Stream, and no child inherits it.
Descriptor adopt(qintptr socket);

} // namespace bk::sockets
