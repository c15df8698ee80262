#include "base/platform/Program.h"

#include "base/platform/posix/Posix.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <QSocketNotifier>

#include <fcntl.h>
#include <sys/wait.h>

#include <csignal>
#include <vector>

namespace bk {
namespace {

std::optional<rlimit> originalFileLimit;
/// Never destroyed, since a signal may arrive while the process exits.
const posix::Pipe* terminationPipe = nullptr;
pid_t terminationOwner = 0;

void noteTermination(int number)
{
    if (::getpid() == terminationOwner) {
        std::ignore = ::write(terminationPipe->writeEnd.get(), "", 1);
    } else {
        // Between fork and exec, a child has its parent's handler and pipe.
        std::signal(number, SIG_DFL);
        std::raise(number);
    }
}

/// A null-terminated array of C strings, built before a fork because a child must not allocate.
class CStrings {
public:
    explicit CStrings(const QStringList& strings)
    {
        for (const QString& string : strings)
            pointers_.push_back(storage_.emplace_back(string.toLocal8Bit()).data());
        pointers_.push_back(nullptr);
    }

    char* const* get() const { return pointers_.data(); }

private:
    std::vector<QByteArray> storage_;
    std::vector<char*> pointers_;
};

} // namespace

void posix::restoreInChild()
{
    std::signal(SIGPIPE, SIG_DFL);
    if (originalFileLimit)
        ::setrlimit(RLIMIT_NOFILE, &*originalFileLimit);
}

Result<> posix::startDetached(const QStringList& command, const QProcessEnvironment& environment,
                              const Descriptor& input)
{
    if (!QFileInfo(command.first()).isExecutable())
        return fail(QString("cannot start %1: it is missing or not executable").arg(command.first()));
    const CStrings arguments(command);
    const CStrings variables(environment.toStringList());
    const pid_t child = ::fork();
    if (child < 0)
        return fail(QString("cannot start %1: %2").arg(command.first(), qt_error_string()));
    if (child == 0) {
        // The second fork leaves no child for this process to reap.
        if (::setsid() >= 0 && ::chdir("/") == 0 && ::fork() == 0) {
            const int nothing = ::open("/dev/null", O_RDWR);
            ::dup2(input ? input.get() : nothing, STDIN_FILENO);
            ::dup2(nothing, STDOUT_FILENO);
            ::dup2(nothing, STDERR_FILENO);
            closeFrom(STDERR_FILENO + 1);
            restoreInChild();
            ::execve(arguments.get()[0], arguments.get(), variables.get());
        }
        ::_exit(0);
    }
    uninterrupted([child] { return ::waitpid(child, nullptr, 0); });
    return {};
}

namespace program {

void prepare()
{
    std::signal(SIGPIPE, SIG_IGN);
    // Every concurrent call over HTTP holds a connection.
    if (rlimit limit{}; ::getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        originalFileLimit = limit;
        limit.rlim_cur = std::max(limit.rlim_cur, posix::maxOpenFiles(limit.rlim_max));
        ::setrlimit(RLIMIT_NOFILE, &limit);
    }
    // Qt keeps the answer. Asked after an upgrade, the system would name a deleted file.
    QCoreApplication::applicationFilePath();
}

void onTermination(std::function<void()> action)
{
    terminationOwner = ::getpid();
    terminationPipe = new posix::Pipe(posix::openPipe());
    ::fcntl(terminationPipe->writeEnd.get(), F_SETFL, O_NONBLOCK);
    auto* notifier =
        new QSocketNotifier(terminationPipe->readEnd.get(), QSocketNotifier::Read, QCoreApplication::instance());
    QObject::connect(notifier, &QSocketNotifier::activated, [action = std::move(action)] {
        if (std::array<char, 64> arrived{}; ::read(terminationPipe->readEnd.get(), arrived.data(), arrived.size()) > 0)
            action();
    });
    for (const int number : {SIGTERM, SIGINT, SIGHUP})
        std::signal(number, noteTermination);
}

void isolate(QProcess& copy)
{
    copy.setChildProcessModifier([] {
        ::setsid();
        posix::restoreInChild();
    });
}

void terminate(QProcess& copy)
{
    copy.terminate();
}

Result<> startDetached(const QStringList& command, const QProcessEnvironment& environment)
{
    return posix::startDetached(command, environment, {});
}

QString replaceWith(const QStringList& command)
{
    const CStrings arguments(command);
    posix::restoreInChild();
    ::execv(arguments.get()[0], arguments.get());
    return QString("cannot start %1: %2").arg(command.first(), qt_error_string());
}

bool printsToTerminal()
{
    return ::isatty(STDOUT_FILENO) == 1 && qgetenv("TERM") != "dumb";
}

} // namespace program
} // namespace bk
