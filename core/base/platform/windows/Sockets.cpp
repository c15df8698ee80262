#include "base/platform/Sockets.h"

#include "base/platform/Native.h"
#include "base/platform/windows/Win32.h"

#include <ws2tcpip.h>

namespace bk {

bool sockets::wasRefused(long error)
{
    return error == WSAECONNREFUSED;
}

bool sockets::wasReset(long error)
{
    return error == WSAECONNRESET || error == WSAECONNABORTED;
}

void sockets::reportRefusalAtOnce(qintptr socket)
{
    // SIO_TCP_INITIAL_RTO with "no retransmissions", which MinGW's headers may lack.
    constexpr DWORD setRetransmission = _WSAIOW(IOC_VENDOR, 17);
    struct {
        USHORT roundTrip = 0xffff;
        UCHAR retransmissions = 0xfe;
    } setting;
    DWORD size = 0;
    ::WSAIoctl(static_cast<SOCKET>(socket), setRetransmission, &setting, sizeof setting, nullptr, 0, &size, nullptr,
               nullptr);
}

Descriptor win32::openSocket(int family)
{
    return Descriptor(static_cast<int>(
        ::WSASocketW(family, SOCK_STREAM, 0, nullptr, 0, WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT)));
}

QString native::describeLookupError(int code)
{
    return qt_error_string(code);
}

std::expected<Descriptor, int> native::connectTcp(const addrinfo& address, const TcpTuning& tuning)
{
    Descriptor socket = win32::openSocket(address.ai_family);
    if (!socket)
        return std::unexpected(::WSAGetLastError());
    const auto set = [&socket](int level, int name, qint64 value) {
        const auto word = static_cast<DWORD>(value);
        ::setsockopt(socket.get(), level, name, reinterpret_cast<const char*>(&word), sizeof word);
    };
    // TCP_KEEPIDLE and TCP_KEEPINTVL.
    constexpr int keepAliveIdle = 3;
    constexpr int keepAliveInterval = 17;
    set(SOL_SOCKET, SO_KEEPALIVE, 1);
    set(IPPROTO_TCP, keepAliveIdle, tuning.keepAlive / 1s);
    set(IPPROTO_TCP, keepAliveInterval, tuning.keepAlive / 1s);
    set(IPPROTO_TCP, TCP_NODELAY, 1);
    if (tuning.isLoopback)
        sockets::reportRefusalAtOnce(socket.get());

    // Only a socket that does not block can give up in time. Overlapped transfers need one that does.
    u_long returnsAtOnce = 1;
    ::ioctlsocket(socket.get(), FIONBIO, &returnsAtOnce);
    if (::connect(socket.get(), address.ai_addr, static_cast<int>(address.ai_addrlen)) != 0
        && ::WSAGetLastError() != WSAEWOULDBLOCK)
        return std::unexpected(::WSAGetLastError());
    fd_set connected{.fd_count = 1, .fd_array = {static_cast<SOCKET>(socket.get())}};
    fd_set failed = connected;
    timeval patience{.tv_sec = static_cast<long>(tuning.patience / 1s)};
    int error = WSAETIMEDOUT;
    int size = sizeof error;
    if (::select(0, nullptr, &connected, &failed, &patience) > 0)
        ::getsockopt(socket.get(), SOL_SOCKET, SO_ERROR, reinterpret_cast<char*>(&error), &size);
    if (error != 0)
        return std::unexpected(error);
    returnsAtOnce = 0;
    ::ioctlsocket(socket.get(), FIONBIO, &returnsAtOnce);
    return socket;
}

} // namespace bk
