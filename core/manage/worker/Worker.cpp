#include "manage/worker/Worker.h"

#include "base/platform/Log.h"
#include "base/platform/Paths.h"
#include "base/platform/Program.h"
#include "base/protocol/Revision.h"
#include "manage/worker/EntryPolicy.h"
#include "transport/downstream/ConnectDownstream.h"

namespace bk {
namespace {

/// How often the port of a server on this machine is tried while no client is attached.
constexpr Duration heartbeatInterval = 4s;
/// How long a remote server shows as connected after its check, before the watch ends.
constexpr Duration remoteCheckTime = 5s;
/// The Supervisor kills a stopping worker that has gone silent.
constexpr Duration busyReportInterval = 2s;

/// Whether the server should run only while a client needs it.
bool runsOnDemand(const Policy& policy)
{
    return policy.isLazy || policy.idleStop > 0ms;
}

} // namespace

Worker::Worker(const QString& name)
    : name_(name), reporter_({control::Role::Worker, name}, [this] { return report(); }), heartbeat_([this] {
          if (watcher_->session().health().state == State::Connected && !backend_->isOnThisMachine)
              return stopWatching();
          watcher_->session().checkConnection();
          heartbeat_.startIn(heartbeatInterval);
      }),
      busyReports_([this] {
          reporter_.reportNow();
          busyReports_.startIn(busyReportInterval);
      })
{
    // A changed target gets a new worker, so a later assignment only changes the policy.
    connect(&reporter_, &Reporter::assigned, this, [this](const std::optional<Entry>& entry) {
        // A dead Supervisor's successor may have a worker already, whose socket we must not take.
        if (!entry || !program::isRunning(reporter_.supervisorPid()))
            stop();
        else if (backend_)
            applyPolicy(*entry);
        else if (!isStopping_)
            serve(*entry);
    });
    connect(&reporter_, &Reporter::ordered, this, &Worker::obey);
    connect(&reporter_, &Reporter::detached, this, [this] { stop(); });
}

Result<> Worker::start()
{
    if (!reporter_.attach())
        return fail("a worker needs a Supervisor; run `bridgekeeper supervise`");
    return {};
}

void Worker::stop(Patience patience)
{
    const bool wasStopping = std::exchange(isStopping_, true);
    listener_.reset();
    stopWatching();
    busyReports_.ensureStartedIn(0ms);
    for (const auto& relay : relays_)
        relay->session().end(WindDown::Goal::HandBack, patience);
    if (relays_.empty() && !wasStopping)
        finish();
}

void Worker::finish()
{
    const auto done = [this] { emit finished(true); };
    backend_ ? backend_->close(done) : done();
}

void Worker::serve(Entry entry)
{
    auto backend = [&entry]() -> CodedResult<std::unique_ptr<Backend>> {
        if (const auto applied = applyEnvironment(entry.options); !applied)
            return fail(ErrorCode::Misconfigured, applied.error());
        return entry.kind() == Kind::Local ? makeSharedBackend(entry) : makeBackend(entry);
    }();
    backend_ = backend ? std::move(*backend) : makeBrokenBackend(entry, backend.error());
    if (backend_->launcher)
        connect(backend_->launcher.get(), &Launcher::ended, &reporter_, &Reporter::reportSoon);
    auto listener = LocalListener::listen(paths::workerSocket(name_), [this](std::unique_ptr<Stream> stream) {
        ++clients_;
        // The watching relay is what keeps a shared process running between clients.
        if (!backend_->multiplexer)
            stopWatching();
        const Relay* relay = &addRelay(backend_->relayFor(std::make_unique<ConnectDownstream>(std::move(stream))));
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

void Worker::applyPolicy(Entry entry)
{
    std::ignore = applyEnvironment(entry.options);
    Policy policy = policyFor(entry);
    policy.catalogue = backend_->policy.catalogue;
    backend_->policy = policy;
    if (runsOnDemand(policy))
        stopWatching();
    for (const auto& relay : relays_)
        relay->setPolicy(policy);
    if (backend_->multiplexer)
        watch();
}

void Worker::obey(const control::Order& order)
{
    using control::Verb;
    if (order.isImmediate) {
        stop(Patience::Now);
    } else if (order.verb == Verb::Poll) {
        reporter_.reportSoon();
    } else if (order.verb == Verb::Retry && backend_) {
        backend_->reloadHeaders();
        backend_->skipWait();
        for (const auto& relay : relays_)
            relay->session().retryNow();
        if (clients_ == 0)
            watch();
    }
}

Relay& Worker::addRelay(std::unique_ptr<Relay> added)
{
    Relay* relay = relays_.emplace_back(std::move(added)).get();
    reporter_.follow(*relay);
    // A call that follows `set` must not overtake the new policy.
    connect(relay, &Relay::requestArrived, &reporter_, &Reporter::catchUp);
    connect(relay, &Relay::finished, this, [this, relay] { removeRelay(relay); }, Qt::QueuedConnection);
    relay->start();
    return *relay;
}

void Worker::removeRelay(const Relay* relay)
{
    droppedEarlier_ += relay->session().health().dropped;
    relays_.remove_if([relay](const auto& one) { return one.get() == relay; });
    reporter_.reportSoon();
    if (isStopping_ && relays_.empty())
        finish();
}

void Worker::watch()
{
    if (watcher_ != nullptr || isStopping_ || runsOnDemand(backend_->policy))
        return;
    watcher_ = &addRelay(backend_->watchingRelay());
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

Report Worker::report() const
{
    Report report{{.dropped = droppedEarlier_}};
    for (const auto& relay : relays_) {
        report.health.add(relay->session().health());
        report.pid = report.pid ? report.pid : relay->session().pid();
        report.hasCallsInFlight = report.hasCallsInFlight || relay->session().hasCallsInFlight();
    }
    // Why the program is down says more than that its port is closed.
    if (const Error problem = backend_ && backend_->launcher ? backend_->launcher->problem() : Error();
        problem != Error()) {
        report.health.lastError = problem.message;
        report.health.errorCode = problem.code;
    }
    return report;
}

} // namespace bk
