#include "manage/worker/Backend.h"

#include "base/platform/Log.h"
#include "base/platform/Paths.h"
#include "base/platform/SystemEvents.h"
#include "base/platform/Words.h"
#include "base/settings/Variables.h"
#include "manage/worker/DiskCatalogue.h"
#include "manage/worker/EntryPolicy.h"
#include "relay/filters/pager/ResultStore.h"
#include "transport/downstream/NoClient.h"
#include "transport/upstream/BrokenUpstream.h"
#include "transport/upstream/WorkerUpstream.h"
#include "transport/upstream/process/ProcessUpstream.h"
#include "transport/upstream/shared/Multiplexer.h"

#include <QDir>

namespace bk {
namespace {

void runOnSystemClock(Relay& relay)
{
    auto* timer = new Timer([&relay] { relay.tick(); });
    timer->setParent(&relay);
    QObject::connect(&relay, &Relay::tickWanted, timer,
                     [timer](Instant time) { timer->startIn(time - systemClock().now()); });
    QObject::connect(&SystemEvents::instance(), &SystemEvents::networkChanged, &relay, &Relay::reconnectNow);
    QObject::connect(&SystemEvents::instance(), &SystemEvents::woke, &relay, [&relay] {
        relay.session().networkChanged();
        relay.tick();
    });
}

void logHealthOf(Relay& relay)
{
    QObject::connect(&relay, &Relay::healthChanged, [&relay, logged = Health()]() mutable {
        const Health& health = relay.session().health();
        const bool isNew = health.state != logged.state || health.lastError != logged.lastError;
        if (isNew && (health.state != State::Starting || !health.lastError.isEmpty())) {
            logged = health;
            qCInfo(lcBridge).noquote() << QString("bridgekeeper: %1: %2%3")
                                              .arg(relay.policy().server, nameOf(health.state),
                                                   because(health.lastError));
        }
    });
}

} // namespace

Backend::Backend(const Entry& entry, UpstreamMaker makeUpstream)
    : makeUpstream(std::move(makeUpstream)), policy(policyFor(entry)), breaker(Backoff(policy.retryInterval)),
      results(std::make_shared<ResultStore>())
{
    entry.hideSecrets();
}

std::unique_ptr<Relay> Backend::relayFor(std::unique_ptr<Downstream> client)
{
    return makeRelay(std::move(client), makeUpstream());
}

std::unique_ptr<Relay> Backend::watchingRelay()
{
    return makeRelay(std::make_unique<NoClient>(), makeWatchUpstream ? makeWatchUpstream() : makeUpstream());
}

std::unique_ptr<Relay> Backend::makeRelay(std::unique_ptr<Downstream> client, std::unique_ptr<Upstream> upstream)
{
    auto relay = std::make_unique<Relay>(RelayParts{std::move(client), std::move(upstream), policy, systemClock(),
                                                    breaker, results, makeUpstreamFilter});
    runOnSystemClock(*relay);
    logHealthOf(*relay);
    if (launcher)
        QObject::connect(launcher.get(), &Launcher::mayBeListening, relay.get(), &Relay::reconnectNow);
    if (multiplexer) {
        const auto retry = [&session = relay->session()] { session.retryNow(); };
        QObject::connect(multiplexer.get(), &Multiplexer::cameUp, relay.get(), retry, Qt::QueuedConnection);
    }
    return relay;
}

void Backend::skipWait() const
{
    if (launcher)
        launcher->retry();
    if (multiplexer)
        multiplexer->skipWait();
}

void Backend::close(const std::function<void()>& done) const
{
    launcher ? launcher->stop(done) : done();
}

std::unique_ptr<Backend> makeLocalBackend(const Entry& entry)
{
    auto backend = std::make_unique<Backend>(
        entry, [recipe = recipeFor(entry.command, entry.options), interval = entry.options.retryInterval()] {
            return std::make_unique<Translator>(std::make_unique<ProcessUpstream>(recipe), interval);
        });
    backend->policy.catalogue =
        std::make_shared<DiskCatalogue>(entry, QDir(entry.options.folder).absolutePath().toUtf8());
    return backend;
}

std::unique_ptr<Backend> makeSharedBackend(const Entry& entry)
{
    const Options& options = entry.options;
    const auto multiplexer = std::make_shared<Multiplexer>(
        std::make_unique<ProcessUpstream>(recipeFor(entry.command, options)), systemClock(), options.retryInterval());
    auto backend = std::make_unique<Backend>(entry, [multiplexer] { return multiplexer->makeUpstream(); });
    backend->policy.catalogue = std::make_shared<DiskCatalogue>(entry, "shared");
    backend->multiplexer = multiplexer;
    return backend;
}

std::unique_ptr<Backend> makeWorkerBackend(const Entry& entry)
{
    auto backend = std::make_unique<Backend>(
        entry, [path = paths::workerSocket(entry.name)] { return std::make_unique<WorkerUpstream>(path); });
    backend->policy = policyBehindWorker(entry);
    return backend;
}

std::unique_ptr<Backend> makeBrokenBackend(const Entry& entry, const Error& error)
{
    return std::make_unique<Backend>(entry, [error] { return std::make_unique<BrokenUpstream>(error); });
}

ChildProcess::Recipe recipeFor(const QStringList& command, const Options& options)
{
    return {command, environmentFor(options), options.folder};
}

} // namespace bk
