#include "base/platform/ChildProcess.h"

#include "base/platform/Log.h"
#include "base/platform/LoginShell.h"
#include "base/platform/Native.h"
#include "base/platform/Paths.h"
#include "base/platform/Program.h"
#include "base/platform/System.h"

#include <QDir>
#include <QStandardPaths>

namespace bk {
namespace {

/// In case the keeper is killed while it works.
constexpr Duration killDelay = 4500ms;
/// What `#!/usr/bin/env node` exits with when node is not on PATH, and what cmd.exe does.
constexpr int commandNotFound = thisSystem == System::Windows ? 9009 : 127;

/// On Windows a command's name may leave out an ending such as `.cmd`.
QString findIn(const QStringList& folders, const QString& name)
{
    return folders.isEmpty() ? QString() : QStandardPaths::findExecutable(name, folders);
}

} // namespace

CodedResult<QString> ChildProcess::Recipe::findProgram() const
{
    if (!folder.isEmpty() && !QFileInfo(folder).isDir())
        return fail(ErrorCode::MissingFolder,
                    QString("its folder %1 does not exist; change it with --cwd").arg(folder));
    const QString& name = command.first();
    if (paths::hasFolder(name)) {
        const QFileInfo file(QDir(folder).absoluteFilePath(name));
        if (file.isFile() && file.isExecutable())
            return file.filePath();
        if (QString found = findIn({file.path()}, file.fileName()); !found.isEmpty())
            return found;
        if (file.exists())
            return fail(ErrorCode::NotExecutable,
                        "the command " + file.filePath() + " is not executable; check its mode");
        return fail(ErrorCode::CommandNotFound, "the command " + file.filePath() + " does not exist; check its path");
    }
    const QStringList folders = environment.value("PATH").split(QDir::listSeparator(), Qt::SkipEmptyParts);
    if (QString found = findIn(folders, name); !found.isEmpty())
        return found;
    return fail(ErrorCode::CommandNotFound,
                QString("the command %1 is not on PATH, nor on the login shell's; install it, or give its full path")
                    .arg(name));
}

void ChildProcess::Recipe::addPathOf(const QProcessEnvironment& login)
{
    QStringList folders = (login.value("PATH") + QDir::listSeparator() + environment.value("PATH"))
                              .split(QDir::listSeparator(), Qt::SkipEmptyParts);
    folders.removeDuplicates();
    environment.insert("PATH", folders.join(QDir::listSeparator()));
}

ChildProcess::ChildProcess(Recipe recipe) : recipe_(std::move(recipe)), killTimer_([this] { tree_->kill(); })
{
    // The pipes are ours, not QProcess's, which would read without bound.
    process_.setProcessChannelMode(QProcess::ForwardedChannels);
    process_.setInputChannelMode(QProcess::ForwardedInputChannel);
    // Queued, so that a receiver can stop it, or start it again.
    connect(&process_, &QProcess::started, this, &ChildProcess::started, Qt::QueuedConnection);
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
        tree_->kill();
        process_.waitForFinished();
    }
}

void ChildProcess::start()
{
    const auto program = recipe_.findProgram();
    const bool needsShell = program ? wantsLoginPath_ && !hasLoginPath_ : !paths::hasFolder(recipe_.command.first());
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

void ChildProcess::spawn(const CodedResult<QString>& program)
{
    if (!program)
        emit failedToStart(program.error());
    else if (const auto launched = launch(*program); !launched)
        emit failedToStart({ErrorCode::Misconfigured, launched.error()});
}

Result<> ChildProcess::launch(const QString& program)
{
    native::Pipe input = native::openPipe(native::Flow::FromUs);
    native::Pipe output = native::openPipe(native::Flow::ToUs);
    native::Pipe errors = native::openPipe(native::Flow::ToUs);
    if (!errors.ours)
        return fail("there are too many open files");
    process_.setProcessEnvironment(recipe_.environment);
    process_.setWorkingDirectory(recipe_.folder);
    auto tree = ProcessTree::start(process_, QStringList{program} + recipe_.command.sliced(1),
                                   {input.theirs, output.theirs, errors.theirs}, recipe_.grace);
    if (!tree)
        return fail(tree.error());
    tree_ = std::move(*tree);
    pid_ = process_.processId();
    childInput_ = std::move(input.theirs);
    if (pid_ > 0) {
        native::watchInput(process_, childInput_, [this] {
            qCWarning(lcBridge).noquote() << process_.program() << "has closed its stdin, and is being stopped";
            stop();
        });
    }
    stdio_ = std::make_unique<Stream>(std::move(output.ours), std::move(input.ours));
    errors_ = std::make_unique<Stream>(std::move(errors.ours), Descriptor());
    stdio_->setReading(false);
    errors_->setReading(false);
    return {};
}

void ChildProcess::stop()
{
    shellQuery_.reset();
    if (!isRunning())
        return;
    tree_->beginStop();
    killTimer_.ensureStartedIn(killDelay);
}

std::optional<qint64> ChildProcess::pid() const
{
    return isRunning() && pid_ > 0 ? std::optional(pid_) : std::nullopt;
}

void ChildProcess::onFinished()
{
    // What it left behind may hold a port or a lock that its successor needs.
    tree_->terminate();
    tree_.reset();
    killTimer_.stop();
    const qint64 unread = native::takeUnread(std::exchange(childInput_, {}));
    wantsLoginPath_ = wantsLoginPath_ || process_.exitCode() == commandNotFound;
    if (process_.error() == QProcess::FailedToStart)
        emit failedToStart({ErrorCode::Misconfigured,
                            QString("the command %1 %2").arg(process_.program(), program::describeEnd(process_))});
    else
        emit ended(program::describeEnd(process_), unread);
}

} // namespace bk
