#include "base/platform/Sockets.h"

#include <fcntl.h>

#include <cerrno>

namespace bk {

bool sockets::wasRefused(long error)
{
    return error == ECONNREFUSED;
}

bool sockets::wasReset(long error)
{
    return error == ECONNRESET;
}

void sockets::reportRefusalAtOnce(qintptr /*socket*/) {}

Descriptor sockets::adopt(qintptr socket)
{
    ::fcntl(static_cast<int>(socket), F_SETFD, FD_CLOEXEC);
    return Descriptor(static_cast<int>(socket));
}

} // namespace bk
