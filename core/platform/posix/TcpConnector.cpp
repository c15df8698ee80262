#include "platform/TcpConnector.h"

#include "platform/posix/Posix.h"

#include <QTimer>
#include <QUrl>

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <thread>

namespace bk {
namespace {

constexpr int msPerAddress = 4000;
constexpr int tcpKeepAliveSeconds = 15;

void tune(const Descriptor& socket)
{
    const auto set = [&socket](int level, int name, int value) {
        ::setsockopt(socket.get(), level, name, &value, sizeof value);
    };
    set(SOL_SOCKET, SO_KEEPALIVE, 1);
    set(IPPROTO_TCP, posix::keepAliveIdleOption(), tcpKeepAliveSeconds);
    set(IPPROTO_TCP, TCP_KEEPINTVL, tcpKeepAliveSeconds);
    set(IPPROTO_TCP, TCP_NODELAY, 1);
}

/// Returns 0, or the number of the error.
int connectInTime(const Descriptor& socket, const addrinfo& address)
{
    tune(socket);
    if (::connect(socket.get(), address.ai_addr, address.ai_addrlen) != 0 && errno != EINPROGRESS)
        return errno;
    pollfd settled{.fd = socket.get(), .events = POLLOUT};
    int error = ETIMEDOUT;
    socklen_t size = sizeof error;
    if (posix::uninterrupted([&settled] { return ::poll(&settled, 1, msPerAddress); }) == 1)
        ::getsockopt(socket.get(), SOL_SOCKET, SO_ERROR, &error, &size);
    return error;
}

TcpConnector::Outcome connectAndWait(const QByteArray& host, quint16 port)
{
    // No name stands for both loopback addresses, and keeps these names from DNS, as RFC 6761 asks.
    const bool isLocal = host == "localhost" || host.endsWith(".localhost");
    const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* first = nullptr;
    if (const int code =
            ::getaddrinfo(isLocal ? nullptr : host.constData(), std::to_string(port).c_str(), &hints, &first))
        return tl::unexpected(
            TcpConnector::Error{.text = QString("cannot look up %1: %2").arg(host, ::gai_strerror(code))});
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> addresses(first, ::freeaddrinfo);

    int error = 0;
    for (const addrinfo* address = first; address != nullptr; address = address->ai_next) {
        Descriptor socket = posix::openSocket(address->ai_family);
        const int latest = socket ? connectInTime(socket, *address) : errno;
        if (latest == 0)
            return socket;
        if (error != ECONNREFUSED)
            error = latest;
    }
    const bool wasRefused = error == ECONNREFUSED;
    return tl::unexpected(
        TcpConnector::Error{wasRefused, wasRefused ? "the connection was refused" : qt_error_string(error)});
}

} // namespace

TcpConnector::TcpConnector(const QString& host, quint16 port, Handler handler)
{
    posix::Pipe pipe = posix::openPipe();
    if (!pipe.readEnd) {
        QTimer::singleShot(0, &notifier_, [handler = std::move(handler), error = Error{.text = qt_error_string()}] {
            handler(tl::unexpected(error));
        });
        return;
    }
    finished_ = std::move(pipe.readEnd);
    // A lookup can neither be polled nor cancelled, so it gets a thread, whose end closes the pipe.
    std::promise<Outcome> promise;
    outcome_ = promise.get_future();
    const QByteArray name = host.contains(':') ? host.toLatin1() : QUrl::toAce(host);
    std::thread([promise = std::move(promise), running = std::move(pipe.writeEnd), name, port]() mutable {
        promise.set_value(connectAndWait(name, port));
    }).detach();
    notifier_.setSocket(finished_.get());
    notifier_.setEnabled(true);
    QObject::connect(&notifier_, &QSocketNotifier::activated, [this, handler = std::move(handler)] {
        notifier_.setEnabled(false);
        handler(outcome_.get());
    });
}

} // namespace bk
