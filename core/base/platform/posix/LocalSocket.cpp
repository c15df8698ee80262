#include "base/platform/LocalSocket.h"

#include "base/platform/Files.h"
#include "base/platform/posix/Posix.h"

#include <QFileInfo>
#include <QSocketNotifier>

#include <sys/socket.h>
#include <sys/un.h>

namespace bk {
namespace {

using Attach = int (*)(int, const sockaddr*, socklen_t);

/// A socket address holds about 100 bytes, so a longer path is reached through a short one to its folder.
Result<Descriptor> attachedSocket(const QString& path, Attach attach)
{
    Descriptor socket = posix::openSocket(AF_UNIX);
    sockaddr_un address{.sun_family = AF_UNIX};
    const auto attachTo = [&](const QByteArray& name) -> Result<> {
        qstrncpy(address.sun_path, name.constData(), sizeof address.sun_path);
        if (!socket || attach(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
            return fail(qt_error_string());
        return {};
    };
    const auto attachWithin = [&](const QByteArray& folder) {
        return attachTo(folder + '/' + QFile::encodeName(QFileInfo(path).fileName()));
    };
    const QByteArray name = QFile::encodeName(path);
    const Result<> attached = name.size() < std::ssize(address.sun_path)
                                  ? attachTo(name)
                                  : posix::withShortPathTo(QFileInfo(path).absolutePath(), attachWithin);
    if (!attached)
        return fail(QString("%1: %2").arg(path, attached.error()));
    return socket;
}

bool isOwnUser(const Descriptor& socket)
{
    return posix::userOfPeer(socket) == ::geteuid();
}

class SocketListener final : public LocalListener {
public:
    SocketListener(Descriptor socket, Handler handler)
        : socket_(std::move(socket)), notifier_(socket_.get(), QSocketNotifier::Read)
    {
        QObject::connect(&notifier_, &QSocketNotifier::activated, [this, handler = std::move(handler)] {
            Descriptor peer = posix::acceptFrom(socket_);
            if (peer && isOwnUser(peer))
                handler(std::make_unique<Stream>(std::move(peer)));
        });
    }

private:
    Descriptor socket_;
    QSocketNotifier notifier_;
};

} // namespace

Result<std::unique_ptr<Stream>> connectLocal(const QString& path, SocketOwner owner)
{
    auto socket = attachedSocket(path, ::connect);
    if (!socket)
        return fail(socket.error());
    if (owner == SocketOwner::ThisUser && !isOwnUser(*socket))
        return fail(path + " belongs to another user");
    return std::make_unique<Stream>(std::move(*socket));
}

Result<std::unique_ptr<LocalListener>> LocalListener::listen(const QString& path, Handler handler)
{
    const QString folder = QFileInfo(path).absolutePath();
    if (auto made = makePrivateFolder(folder); !made)
        return fail(made.error());
    if (!QFile::setPermissions(folder, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner))
        return fail(QString("cannot make %1 private; check that it is yours").arg(folder));
    QFile::remove(path);
    auto socket = attachedSocket(path, ::bind);
    if (!socket)
        return fail("cannot listen on " + socket.error());
    if (::listen(socket->get(), SOMAXCONN) != 0)
        return fail(QString("cannot listen on %1: %2").arg(path, qt_error_string()));
    return std::make_unique<SocketListener>(std::move(*socket), std::move(handler));
}

} // namespace bk
