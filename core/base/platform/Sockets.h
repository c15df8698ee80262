// Where the systems' TCP sockets differ, for code that holds sockets of its own.
#pragma once

#include <QtGlobal>

namespace bk::sockets {

/// These take the system's number for an error.
bool wasRefused(long error);
bool wasReset(long error);

/// Call before connecting to loopback. Windows would retry a closed port for two seconds.
void reportRefusalAtOnce(qintptr socket);

} // namespace bk::sockets
