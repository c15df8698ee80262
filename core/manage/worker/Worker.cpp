#include "manage/worker/Worker.h"

#include "base/platform/Log.h"
#include "base/platform/Paths.h"
#include "base/platform/Program.h"
#include "base/protocol/Revision.h"

namespace bk {
namespace {

/// Notices the end of a server that offers no event stream.
constexpr Duration heartbeatInterval = 30s;
/// How long a remote server shows as connected after its check, before the quiet session leaves it in peace.
constexpr Duration remoteCheckTime = 5s;
constexpr Duration retirementPoll = 100ms;

} // namespace

Worker::Worker(const QString& name)
    : name_(name), reporter_({control::Role::Worker, name}, [this] { return report(); }), heartbeat_([this] {
          if (watcher_->session().health().state == State::Connected && !backend_->isOnThisMachine)
              return stopWatching();
          watcher_->session().check();
          heartbeat_.startIn(heartbeatInterval);
      }),
      retirement_([this] { stopWhenIdle(); })
{
    // A changed entry gets a new worker, so only the first assignment counts.
    connect(&reporter_, &Reporter::assigned, this, [this](const std::optional<Entry>& entry) {
        // A dead Supervisor's successor may have a worker already, whose socket we must not take.
        if (!entry || !program::isRunning(reporter_.supervisorPid()))
            stop();
        else if (!backend_ && !isStopping_)
            serve(*entry);
    });
    connect(&reporter_, &Reporter::ordered, this, &Worker::obey);
    connect(&reporter_, &Reporter::detached, this, &Worker::stop);
}

Result<> Worker::start()
{
    if (!reporter_.attach())
        return fail("a worker needs a Supervisor; run `bridgekeeper supervise`");
    return {};
}

void Worker::stop()
{
    if (std::exchange(isStopping_, true))
        return;
    listener_.reset();
    stopWatching();
    for (const Pipeline& pipeline : pipelines_)
        pipeline.relay->session().handBack();
    if (pipelines_.empty())
        finish();
}

void Worker::finish()
{
    const auto done = [this] { emit finished(true); };
    backend_ ? backend_->close(done) : done();
}

void Worker::serve(Entry entry)
{
    auto backend = applyEnvironment(entry.options).and_then([&entry]() -> Result<std::unique_ptr<Backend>> {
        return entry.kind() == Kind::Local ? makeSharedBackend(entry) : makeBackend(entry);
    });
    backend_ = backend ? std::move(*backend) : makeBrokenBackend(entry, backend.error());
    if (backend_->launcher)
        connect(backend_->launcher.get(), &Launcher::ended, &reporter_, &Reporter::reportSoon);
    auto listener = LocalListener::listen(paths::workerSocket(name_), [this](std::unique_ptr<Stream> stream) {
        ++clients_;
        // The quiet session is what keeps a shared process running between clients.
        if (!backend_->multiplexer)
            stopWatching();
        const Relay* relay = &addRelay(backend_->relayFor(Relay::Peer::Connect, std::move(stream)));
        connect(relay, &Relay::finished, this, [this] {
            if (--clients_ == 0 && backend_->isOnThisMachine)
                watch();
        });
    });
    if (!listener) {
        qCCritical(lcBridge).noquote() << listener.error();
        emit finished(false);
        return;
    }
    listener_ = std::move(*listener);
    watch();
}

void Worker::obey(control::Verb verb)
{
    if (verb == control::Verb::Retire) {
        stopWhenIdle();
    } else if (verb == control::Verb::Poll) {
        reporter_.reportSoon();
    } else if (verb == control::Verb::Retry && backend_) {
        backend_->skipWait();
        for (const Pipeline& pipeline : pipelines_)
            pipeline.relay->session().retry();
        if (clients_ == 0)
            watch();
    }
}

Relay& Worker::addRelay(Pipeline pipeline)
{
    Relay* relay = pipelines_.emplace_back(std::move(pipeline)).relay.get();
    reporter_.follow(*relay);
    connect(relay, &Relay::finished, this, [this, relay] { removeRelay(relay); }, Qt::QueuedConnection);
    return *relay;
}

void Worker::removeRelay(const Relay* relay)
{
    const auto found =
        std::ranges::find(pipelines_, relay, [](const Pipeline& pipeline) { return pipeline.relay.get(); });
    droppedEarlier_ += found->relay->session().health().dropped;
    pipelines_.erase(found);
    reporter_.reportSoon();
    if (isStopping_ && pipelines_.empty())
        finish();
}

void Worker::watch()
{
    if (watcher_ != nullptr || isStopping_ || backend_->runsOnDemand)
        return;
    watcher_ = &addRelay(backend_->quietRelay());
    watcher_->session().openWith(revision::ownHandshake());
    // The end of our own child needs no ping to be noticed.
    if (!backend_->multiplexer)
        heartbeat_.startIn(backend_->isOnThisMachine ? heartbeatInterval : remoteCheckTime);
}

void Worker::stopWatching()
{
    heartbeat_.stop();
    if (Relay* watcher = std::exchange(watcher_, nullptr))
        watcher->abort();
}

void Worker::stopWhenIdle()
{
    if (report().hasCallsInFlight)
        retirement_.startIn(retirementPoll);
    else
        stop();
}

Report Worker::report() const
{
    Report report{{.dropped = droppedEarlier_}};
    for (const Pipeline& pipeline : pipelines_) {
        report.health.add(pipeline.relay->session().health());
        report.pid = report.pid ? report.pid : pipeline.upstream->pid();
        report.hasCallsInFlight = report.hasCallsInFlight || pipeline.relay->session().hasCallsInFlight();
    }
    // Why the program is down says more than that its port is closed.
    if (backend_ && backend_->launcher && !backend_->launcher->problem().isEmpty())
        report.health.lastError = backend_->launcher->problem();
    return report;
}

} // namespace bk
