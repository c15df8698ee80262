#include "base/platform/posix/Posix.h"

#include "base/platform/Native.h"

#include <QTemporaryDir>

#include <fcntl.h>
#include <libproc.h>
#include <sys/socket.h>

#include <algorithm>
#include <climits>

namespace bk {
namespace {

/// macOS has no call that opens a pipe or a socket with this flag set.
Descriptor closedOnExec(int number)
{
    if (number >= 0)
        ::fcntl(number, F_SETFD, FD_CLOEXEC);
    return Descriptor(number);
}

Descriptor quietSocket(int number)
{
    if (const int on = 1; number >= 0)
        ::setsockopt(number, SOL_SOCKET, SO_NOSIGPIPE, &on, sizeof on);
    return closedOnExec(number);
}

Descriptor nonBlockingSocket(int number)
{
    if (number >= 0)
        ::fcntl(number, F_SETFL, O_NONBLOCK);
    return quietSocket(number);
}

} // namespace

posix::Pipe posix::openPipe()
{
    std::array<int, 2> ends{};
    if (::pipe(ends.data()) != 0)
        return {};
    return {closedOnExec(ends[0]), closedOnExec(ends[1])};
}

std::array<Descriptor, 2> posix::openSocketPair()
{
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0)
        return {};
    return {quietSocket(ends[0]), quietSocket(ends[1])};
}

Descriptor posix::openSocket(int family)
{
    Descriptor socket = nonBlockingSocket(::socket(family, SOCK_STREAM, 0));
    // A local socket starts with 8 KiB, which cuts a large result into thousands of reads. Accepted ones inherit this.
    if (const int bufferBytes = 256 << 10; socket && family == AF_UNIX) {
        for (const int option : {SO_SNDBUF, SO_RCVBUF})
            ::setsockopt(socket.get(), SOL_SOCKET, option, &bufferBytes, sizeof bufferBytes);
    }
    return socket;
}

Descriptor posix::acceptFrom(const Descriptor& listener)
{
    return nonBlockingSocket(::accept(listener.get(), nullptr, nullptr));
}

std::optional<uid_t> posix::userOfPeer(const Descriptor& socket)
{
    uid_t user = 0;
    gid_t group = 0;
    return ::getpeereid(socket.get(), &user, &group) == 0 ? std::optional(user) : std::nullopt;
}

/// The link lies in a new private folder, where nobody else can redirect it. TMPDIR itself is too long.
Result<> posix::withShortPathTo(const QString& folder, const std::function<Result<>(const QByteArray&)>& use)
{
    const QTemporaryDir holder("/tmp/bridgekeeper-XXXXXX");
    if (!holder.isValid())
        return fail("its path is too long for a socket, and /tmp has no room for a link: " + holder.errorString());
    const QByteArray link = QFile::encodeName(holder.filePath("link"));
    if (::symlink(QFile::encodeName(folder).constData(), link.constData()) != 0)
        return fail(qt_error_string());
    Result<> result = use(link);
    ::unlink(link.constData());
    return result;
}

timespec posix::changeTimeOf(const struct stat& file)
{
    return file.st_ctimespec;
}

/// The hard limit is usually infinite, which setrlimit(2) says to replace in this way.
rlim_t posix::maxOpenFiles(rlim_t hardLimit)
{
    return std::min<rlim_t>(hardLimit, OPEN_MAX);
}

/// Lists the open ones, since a parent may have raised the limit too far to try every number.
void posix::closeFrom(int lowest)
{
    std::array<proc_fdinfo, 256> batch;
    for (bool closedAny = true; std::exchange(closedAny, false);) {
        const int bytes = ::proc_pidinfo(::getpid(), PROC_PIDLISTFDS, 0, batch.data(), sizeof batch);
        for (const proc_fdinfo& file : std::span(batch).first(static_cast<size_t>(bytes) / sizeof(proc_fdinfo))) {
            if (file.proc_fd >= lowest && ::close(file.proc_fd) == 0)
                closedAny = true;
        }
    }
}

/// Only F_FULLFSYNC empties the drive's own cache. Network file systems lack it.
bool native::syncToDisk(QFileDevice& file)
{
    return ::fcntl(file.handle(), F_FULLFSYNC) == 0 || ::fsync(file.handle()) == 0;
}

} // namespace bk
