#include "platform/Program.h"

#include <QCoreApplication>
#include <QFileInfo>
#include <QSocketNotifier>
#include <QStandardPaths>

#include <fcntl.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <csignal>
#include <optional>
#include <vector>

namespace bk::program {
namespace {

std::optional<rlimit> originalFileLimit;
int terminationEvent = -1;

/// A null-terminated array of C strings, built before a fork because a child must not allocate.
class CStrings {
public:
    explicit CStrings(const QStringList& strings)
    {
        for (const QString& string : strings)
            pointers_.push_back(storage_.emplace_back(QFile::encodeName(string)).data());
        pointers_.push_back(nullptr);
    }

    char* const* get() const { return pointers_.data(); }

private:
    std::vector<QByteArray> storage_;
    std::vector<char*> pointers_;
};

} // namespace

const char* version()
{
    return BRIDGEKEEPER_VERSION;
}

void prepare()
{
    std::signal(SIGPIPE, SIG_IGN);
    // Every concurrent call over HTTP holds a connection.
    if (rlimit limit{}; ::getrlimit(RLIMIT_NOFILE, &limit) == 0) {
        originalFileLimit = limit;
        limit.rlim_cur = limit.rlim_max;
        ::setrlimit(RLIMIT_NOFILE, &limit);
    }
    // Qt keeps the answer. Asked after an upgrade, the system would name a deleted file.
    QCoreApplication::applicationFilePath();
}

void restoreInChild()
{
    std::signal(SIGPIPE, SIG_DFL);
    if (originalFileLimit)
        ::setrlimit(RLIMIT_NOFILE, &*originalFileLimit);
}

QString path()
{
    static const QString found = [] {
        QString beside = QCoreApplication::applicationDirPath() + "/bridgekeeper";
        // A client, and the Supervisor that it starts, may have no PATH to speak of, but run us by the link's name.
        for (const QString& name :
             {QStandardPaths::findExecutable("bridgekeeper"), QCoreApplication::arguments().value(0)}) {
            const QFileInfo link(name);
            if (link.isAbsolute() && link.isSymLink() && link.exists()
                && link.canonicalFilePath() == QFileInfo(beside).canonicalFilePath())
                return link.absoluteFilePath();
        }
        return beside;
    }();
    return found;
}

void onTermination(std::function<void()> action)
{
    terminationEvent = ::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    auto* notifier = new QSocketNotifier(terminationEvent, QSocketNotifier::Read, QCoreApplication::instance());
    QObject::connect(notifier, &QSocketNotifier::activated, [action = std::move(action)] {
        eventfd_t count = 0;
        ::eventfd_read(terminationEvent, &count);
        action();
    });
    for (const int number : {SIGTERM, SIGINT, SIGHUP})
        std::signal(number, [](int) { ::eventfd_write(terminationEvent, 1); });
}

Result<> startDetached(const QStringList& command, const QProcessEnvironment& environment, const Descriptor& input)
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
            ::closefrom(STDERR_FILENO + 1);
            restoreInChild();
            ::execve(arguments.get()[0], arguments.get(), variables.get());
        }
        ::_exit(0);
    }
    ::waitpid(child, nullptr, 0);
    return {};
}

QString replaceWith(const QStringList& command)
{
    const CStrings arguments(command);
    restoreInChild();
    ::execv(arguments.get()[0], arguments.get());
    return QString("cannot start %1: %2").arg(command.first(), qt_error_string());
}

QString describeEnd(const QProcess& process)
{
    if (process.error() == QProcess::FailedToStart)
        return "could not be started: " + process.errorString();
    return QString(process.exitStatus() == QProcess::CrashExit ? "was ended by signal %1" : "exited with code %1")
        .arg(process.exitCode());
}

bool printsToTerminal()
{
    return ::isatty(STDOUT_FILENO) == 1 && qgetenv("TERM") != "dumb";
}

bool isRunning(qint64 pid)
{
    QFile file(QString("/proc/%1/stat").arg(pid));
    if (!file.open(QIODevice::ReadOnly))
        return false;
    const QByteArray stat = file.readAll();
    return !stat.isEmpty() && !stat.sliced(stat.lastIndexOf(')')).startsWith(") Z");
}

} // namespace bk::program
