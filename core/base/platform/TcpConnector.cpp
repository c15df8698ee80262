#include "base/platform/TcpConnector.h"

#include "base/platform/Native.h"
#include "base/platform/Sockets.h"

#include <QTimer>
#include <QUrl>

#ifdef Q_OS_WIN
#include <ws2tcpip.h>
#else
#include <netdb.h>
#include <sys/socket.h>
#endif

#include <thread>

namespace bk {
namespace {

TcpConnector::Outcome connectAndWait(const QByteArray& host, quint16 port)
{
    // No name stands for both loopback addresses, and keeps these names from DNS, as RFC 6761 asks.
    const bool isLocal = host == "localhost" || host.endsWith(".localhost");
    const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    addrinfo* first = nullptr;
    if (const int code =
            ::getaddrinfo(isLocal ? nullptr : host.constData(), std::to_string(port).c_str(), &hints, &first)) {
        return std::unexpected(
            TcpConnector::Error{.text = QString("cannot look up %1: %2").arg(host, native::describeLookupError(code))});
    }
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> addresses(first, ::freeaddrinfo);

    const native::TcpTuning tuning{
        .patience = 4s, .keepAlive = 15s, .isLoopback = isLocal || host == "127.0.0.1" || host == "::1"};
    int error = 0;
    for (const addrinfo* address = first; address != nullptr; address = address->ai_next) {
        auto socket = native::connectTcp(*address, tuning);
        if (socket)
            return std::move(*socket);
        if (!sockets::wasRefused(error))
            error = socket.error();
    }
    const bool wasRefused = sockets::wasRefused(error);
    return std::unexpected(
        TcpConnector::Error{wasRefused, wasRefused ? "the connection was refused" : qt_error_string(error)});
}

} // namespace

TcpConnector::TcpConnector(const QString& host, quint16 port, Handler handler)
{
    native::Pipe pipe = native::openPipe(native::Flow::ToUs);
    const Error noPipe{.text = pipe.ours ? QString() : qt_error_string()};
    finished_ = std::make_unique<Stream>(std::move(pipe.ours), Descriptor());
    if (!pipe.theirs) {
        QTimer::singleShot(0, finished_.get(),
                           [handler = std::move(handler), noPipe] { handler(std::unexpected(noPipe)); });
        return;
    }
    // A lookup can neither be polled nor cancelled, so it gets a thread, whose end closes the pipe.
    std::promise<Outcome> promise;
    outcome_ = promise.get_future();
    const QByteArray name = host.contains(':') ? host.toLatin1() : QUrl::toAce(host);
    std::thread([promise = std::move(promise), running = std::move(pipe.theirs), name, port]() mutable {
        promise.set_value(connectAndWait(name, port));
    }).detach();
    QObject::connect(finished_.get(), &Stream::inputEnded,
                     [this, handler = std::move(handler)] { handler(outcome_.get()); });
}

} // namespace bk
