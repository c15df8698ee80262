#include "platform/ChildProcess.h"

#include "platform/LoginShell.h"
#include "platform/Program.h"

#include <QDir>
#include <QStandardPaths>

#include <fcntl.h>
#include <sys/ioctl.h>

#include <array>
#include <csignal>

namespace bk {
namespace {

/// In case the keeper is killed while it works.
constexpr Duration lastResort = 4500ms;
/// What `#!/usr/bin/env node` exits with when node is not on PATH.
constexpr int commandNotFound = 127;

struct Pipe {
    Pipe()
    {
        if (std::array<int, 2> ends{}; ::pipe2(ends.data(), O_CLOEXEC) == 0) {
            readEnd.reset(ends[0]);
            writeEnd.reset(ends[1]);
        }
    }

    Descriptor readEnd;
    Descriptor writeEnd;
};

void signalGroup(qint64 group, int number)
{
    if (group > 0)
        ::kill(static_cast<pid_t>(-group), number);
}

/// Takes the bytes out, so that a process which the dead one left behind cannot read them after all.
qint64 drain(const Descriptor& pipe)
{
    int available = 0;
    ::ioctl(pipe.get(), FIONREAD, &available);
    if (available <= 0)
        return 0;
    ::fcntl(pipe.get(), F_SETFL, O_NONBLOCK);
    QByteArray bytes(available, Qt::Uninitialized);
    // Unless all of it was ours to take, it is not known to be the end of what was written.
    return ::read(pipe.get(), bytes.data(), static_cast<size_t>(available)) == available ? available : 0;
}

} // namespace

Result<QString> ChildProcess::Recipe::findProgram() const
{
    if (!folder.isEmpty() && !QFileInfo(folder).isDir())
        return fail(QString("its folder %1 does not exist; change it with --cwd").arg(folder));
    const QString& name = command.first();
    if (name.contains('/')) {
        const QFileInfo file(QDir(folder).absoluteFilePath(name));
        if (file.isFile() && file.isExecutable())
            return file.filePath();
        return fail(QString("the command %1 %2")
                        .arg(file.filePath(),
                             file.exists() ? "is not executable; check its mode" : "does not exist; check its path"));
    }
    const QStringList folders = environment.value("PATH").split(':', Qt::SkipEmptyParts);
    if (QString found = folders.isEmpty() ? QString() : QStandardPaths::findExecutable(name, folders); !found.isEmpty())
        return found;
    return fail(QString("the command %1 is not on PATH, nor on the login shell's; install it, or give its full path")
                    .arg(name));
}

void ChildProcess::Recipe::addPathOf(const QProcessEnvironment& login)
{
    QStringList folders = (login.value("PATH") + ':' + environment.value("PATH")).split(':', Qt::SkipEmptyParts);
    folders.removeDuplicates();
    environment.insert("PATH", folders.join(':'));
}

ChildProcess::ChildProcess(Recipe recipe)
    : recipe_(std::move(recipe)), killTimer_([this] { signalGroup(group_, SIGKILL); })
{
    // The pipes are ours, not QProcess's, which would read without bound.
    process_.setProcessChannelMode(QProcess::ForwardedChannels);
    process_.setInputChannelMode(QProcess::ForwardedInputChannel);
    connect(&process_, &QProcess::started, this, &ChildProcess::started);
    // Queued, so that a receiver can start it again.
    connect(&process_, &QProcess::finished, this, &ChildProcess::onFinished, Qt::QueuedConnection);
    connect(
        &process_, &QProcess::errorOccurred, this,
        [this](QProcess::ProcessError error) {
            if (error == QProcess::FailedToStart)
                onFinished();
        },
        Qt::QueuedConnection);
}

ChildProcess::~ChildProcess()
{
    process_.disconnect(this);
    if (process_.state() != QProcess::NotRunning) {
        signalGroup(group_, SIGKILL);
        process_.waitForFinished();
    }
}

void ChildProcess::start()
{
    const auto program = recipe_.findProgram();
    const bool needsShell = program ? wantsLoginPath_ && !hasLoginPath_ : !recipe_.command.first().contains('/');
    if (!needsShell)
        return spawn(program);
    shellQuery_ = std::make_unique<QObject>();
    askLoginEnvironment(shellQuery_.get(), [this](const QProcessEnvironment& login) {
        shellQuery_.release()->deleteLater();
        recipe_.addPathOf(login);
        hasLoginPath_ = true;
        spawn(recipe_.findProgram());
    });
}

void ChildProcess::spawn(const Result<QString>& program)
{
    if (!program) {
        emit failedToStart(program.error());
        return;
    }
    Pipe input;
    Pipe output;
    Pipe errors;
    keeper_ = std::make_unique<Keeper>(recipe_.grace);
    if (const auto kept = errors.readEnd ? keeper_->start() : fail("there are too many open files"); !kept) {
        emit failedToStart(kept.error());
        return;
    }
    const std::array ends{input.readEnd.get(), output.writeEnd.get(), errors.writeEnd.get()};
    process_.setChildProcessModifier([ends, keeper = keeper_.get()] {
        keeper->entrustOwnGroup();
        for (size_t number = 0; number < ends.size(); ++number)
            ::dup2(ends[number], static_cast<int>(number));
        program::restoreInChild();
    });
    childInput_ = std::move(input.readEnd);
    stdio_ = std::make_unique<Stream>(std::move(output.readEnd), std::move(input.writeEnd));
    errors_ = std::make_unique<Stream>(std::move(errors.readEnd), Descriptor());
    stdio_->setReading(false);
    errors_->setReading(false);
    process_.setProcessEnvironment(recipe_.environment);
    process_.setWorkingDirectory(recipe_.folder);
    isRunning_ = true;
    process_.start(*program, recipe_.command.sliced(1));
    group_ = process_.processId();
    keeper_->rememberGroup(group_);
}

void ChildProcess::stop()
{
    shellQuery_.reset();
    keeper_.reset();
    if (isRunning())
        killTimer_.ensureStartedIn(lastResort);
}

std::optional<qint64> ChildProcess::pid() const
{
    return isRunning() && group_ > 0 ? std::optional(group_) : std::nullopt;
}

void ChildProcess::onFinished()
{
    // What it left behind may hold a port or a lock that its successor needs.
    signalGroup(group_, SIGTERM);
    stop();
    killTimer_.stop();
    isRunning_ = false;
    const qint64 unread = drain(std::exchange(childInput_, {}));
    wantsLoginPath_ = wantsLoginPath_ || process_.exitCode() == commandNotFound;
    if (process_.error() == QProcess::FailedToStart)
        emit failedToStart(QString("the command %1 %2").arg(process_.program(), program::describeEnd(process_)));
    else
        emit ended(program::describeEnd(process_), unread);
}

} // namespace bk
