#include "manage/supervisor/WorkerProcess.h"

#include "base/platform/Log.h"
#include "base/platform/Program.h"

namespace bk {
namespace {

/// A stopping worker reports every 2 s while it waits for calls. One that is silent for this long is killed.
constexpr Duration stopTime = 8s;

} // namespace

WorkerProcess::WorkerProcess(QString entry)
    : entry_(std::move(entry)), startTimer_([this] { reconcile(); }), killTimer_([this] { process_.kill(); })
{
    process_.setStandardInputFile(QProcess::nullDevice());
    process_.setStandardOutputFile(QProcess::nullDevice());
    process_.setStandardErrorFile(QProcess::nullDevice());
    // Ctrl-C in a terminal is for the Supervisor, which ends its workers in good order.
    program::isolate(process_);
    connect(&process_, &QProcess::started, this, &WorkerProcess::changed);
    connect(&process_, &QProcess::finished, this, &WorkerProcess::onEnd);
    connect(&process_, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart)
            onEnd();
    });
}

WorkerProcess::~WorkerProcess()
{
    process_.disconnect(this);
}

void WorkerProcess::setWanted(bool wanted)
{
    wanted_ = wanted;
    reconcile();
}

void WorkerProcess::setRetryInterval(Duration interval)
{
    policy_ = RestartPolicy(Backoff(interval));
}

void WorkerProcess::restart()
{
    stop();
    retry();
}

void WorkerProcess::retry()
{
    retryAt_ = {};
    reconcile();
}

void WorkerProcess::postponeKill()
{
    if (isStopping_)
        killTimer_.startIn(stopTime);
}

Report WorkerProcess::report() const
{
    Report report{.health = {.state = State::Starting}, .restarts = restarts_};
    if (process_.processId() > 0)
        report.pid = process_.processId();
    else if (wanted_ && retryAt_ > systemClock().now())
        report.health = {
            .state = State::Reconnecting, .attempt = policy_.attempt(), .retryAt = retryAt_, .lastError = lastError_};
    return report;
}

/// Starts or stops the process, so that it runs exactly when it is wanted.
void WorkerProcess::reconcile()
{
    startTimer_.stop();
    const Instant now = systemClock().now();
    if (!wanted_) {
        stop();
    } else if (!isRunning() && now < retryAt_) {
        startTimer_.startIn(retryAt_ - now);
    } else if (!isRunning()) {
        startedAt_ = now;
        process_.start(program::path(), {"worker", entry_});
    }
}

void WorkerProcess::stop()
{
    if (!isRunning() || std::exchange(isStopping_, true))
        return;
    program::terminate(process_);
    killTimer_.startIn(stopTime);
}

void WorkerProcess::onEnd()
{
    killTimer_.stop();
    if (!std::exchange(isStopping_, false) && wanted_) {
        const Instant now = systemClock().now();
        retryAt_ = now + policy_.afterCrash(now - startedAt_);
        ++restarts_;
        lastError_ = "its worker process " + program::describeEnd(process_);
        qCWarning(lcBridge).noquote() << entry_ + ": " + lastError_;
    }
    startTimer_.startIn(0ms);
    emit changed();
}

} // namespace bk
