// Keeps the program behind a URL or a manifest alive, for --launch.
#pragma once

#include "base/platform/Backoff.h"
#include "base/platform/ChildProcess.h"
#include "transport/upstream/process/OutputLog.h"

namespace bk {

class Launcher : public QObject {
    Q_OBJECT
public:
    /// Starts the program from the event loop.
    Launcher(ChildProcess::Recipe recipe, Duration retryInterval);

    /// Skips the wait after a crash.
    void retry();
    void stop(std::function<void()> done);
    /// Why the program is not running; empty while it is.
    Error problem() const { return process_.isRunning() ? Error() : problem_; }

signals:
    /// A few times after each start, since nothing tells when a program begins to listen.
    void mayBeListening();
    void ended();

private:
    void onStarted();
    void onEnd(const Error& problem);

    ChildProcess process_;
    RestartPolicy policy_;
    std::unique_ptr<OutputLog> output_;
    std::unique_ptr<OutputLog> errors_;
    Timer startTimer_;
    Timer hintTimer_;
    Instant startedAt_;
    Error problem_;
    std::function<void()> stopped_;
};

} // namespace bk
