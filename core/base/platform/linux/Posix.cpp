#include "base/platform/posix/Posix.h"

#include "base/platform/Native.h"

#include <QFile>

#include <fcntl.h>
#include <sys/socket.h>

namespace bk {

posix::Pipe posix::openPipe()
{
    std::array ends{-1, -1};
    std::ignore = ::pipe2(ends.data(), O_CLOEXEC);
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

std::array<Descriptor, 2> posix::openSocketPair()
{
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        return {};
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Descriptor posix::openSocket(int family)
{
    return Descriptor(::socket(family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
}

Descriptor posix::acceptFrom(const Descriptor& listener)
{
    return Descriptor(::accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
}

std::optional<uid_t> posix::userOfPeer(const Descriptor& socket)
{
    ucred peer{};
    socklen_t size = sizeof peer;
    return ::getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 ? std::optional(peer.uid)
                                                                                  : std::nullopt;
}

Result<> posix::withShortPathTo(const QString& folder, const std::function<Result<>(const QByteArray&)>& use)
{
    const Descriptor opened(::open(QFile::encodeName(folder).constData(), O_PATH | O_CLOEXEC));
    return use("/proc/self/fd/" + QByteArray::number(opened.get()));
}

timespec posix::changeTimeOf(const struct stat& file)
{
    return file.st_ctim;
}

rlim_t posix::maxOpenFiles(rlim_t hardLimit)
{
    return hardLimit;
}

void posix::closeFrom(int lowest)
{
    ::closefrom(lowest);
}

bool native::syncToDisk(QFileDevice& file)
{
    return ::fsync(file.handle()) == 0;
}

} // namespace bk
