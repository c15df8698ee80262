#include "base/platform/Sockets.h"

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

Descriptor sockets::adopt(qintptr socket)
{
    // Overlapped transfers need a socket that blocks.
    u_long isNonBlocking = 0;
    ::ioctlsocket(static_cast<SOCKET>(socket), FIONBIO, &isNonBlocking);
    Descriptor adopted(static_cast<int>(socket));
    ::SetHandleInformation(win32::handleOf(adopted), HANDLE_FLAG_INHERIT, 0);
    return adopted;
}

} // namespace bk
