#include "platform/ChildProcess.h"

#include "platform/Log.h"
#include "platform/Native.h"
#include "platform/Program.h"
#include "platform/posix/InputWatch.h"
#include "platform/posix/Posix.h"

#include <fcntl.h>

#include <array>
#include <csignal>

namespace bk {
namespace {

/// What `#!/usr/bin/env node` exits with when node is not on PATH.
constexpr int commandNotFound = 127;

void signalGroup(qint64 group, int number)
{
    if (group > 0)
        ::kill(static_cast<pid_t>(-group), number);
}

/// Takes the bytes out, so that a process which the dead one left behind cannot read them after all.
qint64 drain(const Descriptor& pipe)
{
    const qsizetype available = native::unreadBytes(pipe);
    if (available <= 0)
        return 0;
    ::fcntl(pipe.get(), F_SETFL, O_NONBLOCK);
    QByteArray bytes(available, Qt::Uninitialized);
    // Unless all of it was ours to take, it is not known to be the end of what was written.
    return ::read(pipe.get(), bytes.data(), static_cast<size_t>(available)) == available ? available : 0;
}

} // namespace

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

void ChildProcess::spawn(const Result<QString>& program)
{
    if (!program) {
        emit failedToStart(program.error());
        return;
    }
    posix::Pipe input = posix::openPipe();
    posix::Pipe output = posix::openPipe();
    posix::Pipe errors = posix::openPipe();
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
    new posix::InputWatch(process_, childInput_, [this] {
        qCWarning(lcBridge).noquote() << process_.program() << "has closed its stdin, and is being stopped";
        stop();
    });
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
