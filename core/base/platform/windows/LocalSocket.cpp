// Our own sockets are named pipes. Windows itself turns other users away, and a client checks who owns the name.
#include "base/platform/LocalSocket.h"

#include "base/platform/Paths.h"
#include "base/platform/Timer.h"
#include "base/platform/windows/Operation.h"

#include <afunix.h>

#include <array>

namespace bk {
namespace {

/// All users share one folder of pipes, and a path may be written in either case.
std::wstring pipeNameFor(const QString& path)
{
    const QString key = win32::userId() + QDir::cleanPath(path).toCaseFolded();
    return (R"(\\.\pipe\bridgekeeper-)" + paths::digest(key.toUtf8())).toStdWString();
}

Result<Descriptor> connectToPipe(const QString& path)
{
    const std::wstring name = pipeNameFor(path);
    constexpr Duration busyTimeout = 250ms;
    for (const Instant deadline = systemClock().now() + busyTimeout;;) {
        // The listener may learn who we are, but may not act as us.
        constexpr DWORD flags = FILE_FLAG_OVERLAPPED | SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION;
        Descriptor pipe = win32::owned(
            ::CreateFileW(name.c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr, OPEN_EXISTING, flags, nullptr));
        if (pipe)
            return win32::belongsToUser(pipe) ? Result<Descriptor>(std::move(pipe))
                                              : fail(path + " belongs to another user");
        if (const DWORD error = ::GetLastError(); error != ERROR_PIPE_BUSY || systemClock().now() >= deadline)
            return fail(QString("%1: %2").arg(path, qt_error_string(static_cast<int>(error))));
        ::WaitNamedPipeW(name.c_str(), static_cast<DWORD>(busyTimeout.count()));
    }
}

Result<Descriptor> connectToSocketFile(const QString& path)
{
    // A URL's path has a slash before the drive's letter.
    const QByteArray name = (path.indexOf(':') == 2 ? path.sliced(1) : path).toUtf8();
    sockaddr_un address{.sun_family = AF_UNIX};
    if (name.size() >= std::ssize(address.sun_path))
        return fail(path + " is too long for the path of a socket");
    qstrcpy(address.sun_path, name.constData());
    Descriptor socket = win32::openSocket(AF_UNIX);
    if (!socket || ::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
        return fail(QString("%1: %2").arg(path, qt_error_string()));
    return socket;
}

class PipeListener final : public LocalListener {
public:
    PipeListener(QString path, Handler handler) : path_(std::move(path)), handler_(std::move(handler)) {}

    /// Keeps several instances waiting, since each takes one client.
    Result<> addInstances()
    {
        for (std::optional<Instance>& instance : instances_) {
            if (instance)
                continue;
            Descriptor pipe = win32::createPipe(pipeNameFor(path_), PIPE_ACCESS_DUPLEX);
            if (!pipe)
                return fail(QString("cannot listen on %1: %2").arg(path_, qt_error_string()));
            // Asking to be the first would not do: a dead listener's clients keep its name alive.
            if (!win32::belongsToUser(pipe))
                return fail(QString("cannot listen on %1: another user has taken its name").arg(path_));
            win32::Operation& waiting = instance.emplace(std::move(pipe)).waiting;
            // This fails when a client has come already. Any other failure is a stream that ends at once.
            waiting.start(::ConnectNamedPipe);
            QObject::connect(&waiting.notifier, &QWinEventNotifier::activated, [this, &instance] { accept(instance); });
            waiting.notifier.setEnabled(true);
        }
        return {};
    }

private:
    struct Instance {
        explicit Instance(Descriptor created) : pipe(std::move(created)) {}

        Descriptor pipe;
        win32::Operation waiting{win32::handleOf(pipe)};
    };

    void accept(std::optional<Instance>& instance)
    {
        Descriptor peer = std::move(instance->pipe);
        instance.reset();
        keepListening();
        handler_(std::make_unique<Stream>(std::move(peer)));
    }

    void keepListening()
    {
        if (!addInstances())
            retry_.ensureStartedIn(1s);
    }

    QString path_;
    Handler handler_;
    std::array<std::optional<Instance>, 16> instances_;
    Timer retry_{[this] { keepListening(); }};
};

} // namespace

Result<std::unique_ptr<Stream>> connectLocal(const QString& path, SocketOwner owner)
{
    auto socket = owner == SocketOwner::ThisUser ? connectToPipe(path) : connectToSocketFile(path);
    if (!socket)
        return fail(socket.error());
    return std::make_unique<Stream>(std::move(*socket));
}

Result<std::unique_ptr<LocalListener>> LocalListener::listen(const QString& path, Handler handler)
{
    auto listener = std::make_unique<PipeListener>(path, std::move(handler));
    if (const auto listening = listener->addInstances(); !listening)
        return fail(listening.error());
    return listener;
}

} // namespace bk
