// A server's program: found on PATH or the login shell's, run in a tree of its own, and never left behind.
#pragma once

#include "base/platform/Error.h"
#include "base/platform/ProcessTree.h"
#include "base/platform/Stream.h"
#include "base/platform/Timer.h"

#include <QProcess>

namespace bk {

/// Can be started again once it has ended.
class ChildProcess : public QObject {
    Q_OBJECT
public:
    struct Recipe {
        QStringList command;
        QProcessEnvironment environment;
        /// Empty for our own.
        QString folder;
        ProcessTree::Grace grace = ProcessTree::Grace::ForClosedInput;

        /// The program's path, or why it cannot be started.
        CodedResult<QString> findProgram() const;
        /// Puts the login shell's PATH before its own.
        void addPathOf(const QProcessEnvironment& login);
    };

    explicit ChildProcess(Recipe recipe);
    ~ChildProcess() override;

    /// Ends in started() or failedToStart(), unless stop() comes first.
    void start();
    /// Has its tree ended. The caller closes its stdin first.
    void stop();

    bool isRunning() const { return tree_ != nullptr; }
    std::optional<qint64> pid() const;
    /// After started(): its stdout and stdin, and its stderr.
    std::unique_ptr<Stream> takeStdio() { return std::move(stdio_); }
    std::unique_ptr<Stream> takeErrors() { return std::move(errors_); }

signals:
    void started();
    void failedToStart(const bk::Error& why);
    /// `unreadInput` counts the last bytes written to its stdin, which nobody has read.
    void ended(const QString& how, qint64 unreadInput);

private:
    void spawn(const CodedResult<QString>& program);
    Result<> launch(const QString& program);
    void onFinished();

    Recipe recipe_;
    QProcess process_;
    std::unique_ptr<ProcessTree> tree_;
    std::unique_ptr<Stream> stdio_;
    std::unique_ptr<Stream> errors_;
    /// Our copy of the child's end of its stdin.
    Descriptor childInput_;
    std::unique_ptr<QObject> shellQuery_;
    Timer killTimer_;
    qint64 pid_ = 0;
    bool wantsLoginPath_ = false;
    bool hasLoginPath_ = false;
};

} // namespace bk
