#include "manage/worker/Launcher.h"

#include "base/platform/Log.h"

namespace bk {

Launcher::Launcher(ChildProcess::Recipe recipe, Duration retryInterval)
    : process_(std::move(recipe)), policy_(Backoff(retryInterval)), startTimer_([this] {
          startedAt_ = systemClock().now();
          process_.start();
      }),
      hintTimer_([this] {
          emit mayBeListening();
          if (const Duration age = systemClock().now() - startedAt_; age < 5s)
              hintTimer_.startIn(age);
      })
{
    connect(&process_, &ChildProcess::started, this, &Launcher::onStarted);
    connect(&process_, &ChildProcess::failedToStart, this, &Launcher::onEnd);
    connect(&process_, &ChildProcess::ended, this, [this](const QString& how) {
        output_->quoteLastLines();
        onEnd({ErrorCode::ProcessEnded, "the launched program " + how + errors_->quoteLastLines()});
    });
    startTimer_.startIn(0ms);
}

void Launcher::retry()
{
    if (startTimer_.isActive())
        startTimer_.startIn(0ms);
}

void Launcher::stop(std::function<void()> done)
{
    startTimer_.stop();
    process_.stop();
    if (process_.isRunning())
        stopped_ = std::move(done);
    else
        done();
}

void Launcher::onStarted()
{
    output_ = std::make_unique<OutputLog>(process_.takeStdio());
    errors_ = std::make_unique<OutputLog>(process_.takeErrors());
    hintTimer_.startIn(200ms);
}

void Launcher::onEnd(const Error& problem)
{
    hintTimer_.stop();
    if (stopped_)
        return stopped_();
    problem_ = problem;
    qCWarning(lcBridge).noquote() << problem.message;
    startTimer_.startIn(policy_.afterCrash(systemClock().now() - startedAt_));
    emit ended();
}

} // namespace bk
