#include "tests/soak/Family.h"

#include "tests/support/Processes.h"

#include <QDirIterator>
#include <QMultiHash>

#include <sys/prctl.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>

namespace bk::soak {
namespace {

using test::processFile;

QMultiHash<qint64, qint64> livingChildren()
{
    QMultiHash<qint64, qint64> children;
    for (QDirIterator folder("/proc"); folder.hasNext();) {
        const pid_t pid = folder.nextFileInfo().fileName().toInt();
        const QByteArray stat = pid > 0 ? processFile(pid, "stat") : QByteArray();
        // After the name: the state, the parent, the group and the session.
        const QByteArrayList fields = stat.mid(stat.lastIndexOf(')') + 2).split(' ');
        const qint64 parent = fields.value(1).toLongLong();
        if (fields.value(0) != "Z")
            children.insert(parent, pid);
        else if (parent == ::getpid() && fields.value(3).toInt() != ::getsid(0))
            ::waitpid(pid, nullptr, WNOHANG); // An adopted one, for which no QProcess waits.
    }
    return children;
}

bool isTcp(const std::filesystem::path& link)
{
    std::array<char, 32> protocol{};
    ::getxattr(link.c_str(), "system.sockprotoname", protocol.data(), protocol.size() - 1);
    return std::string_view(protocol.data()) == "TCP";
}

} // namespace

void adoptOrphans()
{
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
}

std::vector<Descendant> descendants(const QStringList& arguments)
{
    const auto children = livingChildren();
    std::vector<Descendant> found;
    for (QList<qint64> pids = children.values(::getpid()); !pids.isEmpty();) {
        const qint64 pid = pids.takeLast();
        pids += children.values(pid);
        const QStringList own = QString::fromUtf8(processFile(pid, "cmdline")).split(QChar::Null).mid(1);
        if (own.mid(0, arguments.size()) == arguments)
            found.push_back({pid, own});
    }
    return found;
}

void sendSignal(qint64 pid, int number)
{
    // Zero and below would name whole groups of processes.
    if (pid > 0)
        ::kill(static_cast<pid_t>(pid), number);
}

Usage usageOf(qint64 pid)
{
    const QByteArrayList words = processFile(pid, "status").simplified().split(' ');
    Usage usage{.kilobytes = words.value(words.indexOf("RssAnon:") + 1).toInt()};
    std::error_code gone;
    for (const auto& link : std::filesystem::directory_iterator("/proc/" + std::to_string(pid) + "/fd", gone)) {
        const bool hasNoName = std::filesystem::read_symlink(link, gone).native().ends_with(" (deleted)");
        ++(hasNoName ? usage.storedResults : isTcp(link) ? usage.connections : usage.otherDescriptors);
    }
    return usage;
}

} // namespace bk::soak
