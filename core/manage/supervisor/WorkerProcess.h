// Keeps one entry's worker running while it is wanted, and restarts it as a crashed server would be.
#pragma once

#include "base/ipc/Status.h"
#include "base/platform/Backoff.h"
#include "base/platform/Timer.h"
#include "base/settings/Options.h"

#include <QProcess>

namespace bk {

class WorkerProcess : public QObject {
    Q_OBJECT
public:
    explicit WorkerProcess(QString entry);
    ~WorkerProcess() override;

    void setWanted(bool wanted);
    /// Forgets past crashes, and paces the restarts after later ones by this interval.
    void setRetryInterval(Duration interval);
    /// Replaces a running worker. The new one starts once the old one has ended.
    void restart();
    /// Skips the wait after a crash.
    void retry();
    /// A stopping worker has reported calls in flight, so it gets more time before it is killed.
    void postponeKill();

    bool isRunning() const { return process_.state() != QProcess::NotRunning; }
    /// Whether it has been asked to end.
    bool isStopping() const { return isStopping_; }
    /// Its pid and restarts and, while it is down, why and until when.
    Report report() const;

signals:
    void changed();

private:
    void reconcile();
    void stop();
    void onEnd();

    QString entry_;
    QProcess process_;
    RestartPolicy policy_{Backoff(defaultRetryInterval)};
    Timer startTimer_;
    Timer killTimer_;
    Instant startedAt_;
    Instant retryAt_;
    QString lastError_;
    int restarts_ = 0;
    bool wanted_ = false;
    bool isStopping_ = false;
};

} // namespace bk
