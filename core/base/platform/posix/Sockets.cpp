#include "base/platform/Sockets.h"

#include "base/platform/Native.h"
#include "base/platform/posix/Posix.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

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

QString native::describeLookupError(int code)
{
    return ::gai_strerror(code);
}

std::expected<Descriptor, int> native::connectTcp(const addrinfo& address, const TcpTuning& tuning)
{
    Descriptor socket = posix::openSocket(address.ai_family);
    if (!socket)
        return std::unexpected(errno);
    const auto set = [&socket](int level, int name, int value) {
        ::setsockopt(socket.get(), level, name, &value, sizeof value);
    };
    const auto keepAliveSeconds = static_cast<int>(tuning.keepAlive / 1s);
    set(SOL_SOCKET, SO_KEEPALIVE, 1);
    set(IPPROTO_TCP, posix::keepAliveIdleOption(), keepAliveSeconds);
    set(IPPROTO_TCP, TCP_KEEPINTVL, keepAliveSeconds);
    set(IPPROTO_TCP, TCP_NODELAY, 1);

    if (::connect(socket.get(), address.ai_addr, address.ai_addrlen) != 0 && errno != EINPROGRESS)
        return std::unexpected(errno);
    pollfd settled{.fd = socket.get(), .events = POLLOUT};
    int error = ETIMEDOUT;
    socklen_t size = sizeof error;
    if (posix::uninterrupted([&] { return ::poll(&settled, 1, static_cast<int>(tuning.patience.count())); }) == 1)
        ::getsockopt(socket.get(), SOL_SOCKET, SO_ERROR, &error, &size);
    if (error != 0)
        return std::unexpected(error);
    return socket;
}

} // namespace bk
