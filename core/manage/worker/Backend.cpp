#include "manage/worker/Backend.h"

#include "base/platform/Paths.h"
#include "base/settings/CommandLine.h"
#include "base/settings/Variables.h"
#include "transport/oauth/Account.h"
#include "transport/oauth/Resource.h"
#include "transport/upstream/WorkerUpstream.h"
#include "transport/upstream/process/ProcessUpstream.h"
#include "transport/upstream/revisions/Translator.h"
#include "transport/upstream/shared/Multiplexer.h"

#include <QDir>

namespace bk {
namespace {

class BrokenUpstream final : public Upstream {
public:
    explicit BrokenUpstream(QString error) : error_(std::move(error)) {}

    void open(Listener& listener) override { listener.lost({Cause::Misconfigured, error_}); }
    void send(Ticket /*ticket*/, const Message& /*message*/, bool /*isSafe*/, Duration /*waited*/) override {}
    void abandon(Ticket /*ticket*/) override {}
    void setPaused(bool /*paused*/) override {}
    void close(std::function<void()> done) override
    {
        if (done)
            done();
    }

private:
    QString error_;
};

RelayConfig relayConfigFor(const Entry& entry)
{
    const Options& options = entry.options;
    const bool isAdapter = entry.kind() == Kind::Adapter;
    SessionConfig session{.server = entry.label(), .entry = entry.name};
    session.retryInterval = options.retryInterval();
    session.maxWait = options.maxWait.value_or(session.maxWait);
    session.maxDisconnectedTime = options.maxDisconnectedTime.value_or(0ms);
    session.requestTimeout = options.requestTimeout.value_or(isAdapter ? 15s : 0ms);
    if (entry.kind() == Kind::Local) {
        // A first start through npx or uvx downloads the server, and killing that would only start it over.
        session.stepTimeout = 5min;
        session.serverHoldsState = true;
        session.isLazy = options.lazy;
        session.idleStop = options.idleStop.value_or(0ms);
    } else if (session.requestTimeout > 0ms) {
        session.stepTimeout = std::min(session.stepTimeout, session.requestTimeout);
    }
    return {session,
            {.server = session.server,
             .name = entry.name,
             .filter = ToolGlobs(options.ignoredTools),
             .budget = options.maxResultBytes,
             .profile = options.profile.isEmpty() ? nullptr : &profileWithId(options.profile),
             .isAdapter = isAdapter,
             .store = std::make_shared<ResultStore>()}};
}

ChildProcess::Recipe recipeFor(const QStringList& command, const Options& options)
{
    return {command, environmentFor(options), options.folder};
}

} // namespace

Backend::Backend(const Entry& entry, const QByteArray& context, UpstreamMaker makeUpstream)
    : config(relayConfigFor(entry)), breaker(Backoff(config.session.retryInterval)), catalogue_(entry, context),
      makeUpstream_(std::move(makeUpstream))
{
    entry.hideSecrets();
    if (entry.kind() == Kind::Bridge)
        catalogue_.followAccount([key = auth::keyFor(entry)] { return auth::readAccount(key); });
    config.session.catalogue = &catalogue_;
    config.records = !entry.name.isEmpty();
}

Pipeline Backend::relayFor(Relay::Peer peer, std::unique_ptr<Stream> client)
{
    Pipeline pipeline{makeUpstream()};
    pipeline.relay = std::make_unique<Relay>(peer, std::move(client), *pipeline.upstream, breaker, config);
    Relay* relay = pipeline.relay.get();
    if (launcher)
        QObject::connect(launcher.get(), &Launcher::mayBeListening, relay, &Relay::reconnectNow);
    if (multiplexer) {
        const auto retry = [relay] { relay->session().retry(); };
        QObject::connect(multiplexer.get(), &Multiplexer::cameUp, relay, retry, Qt::QueuedConnection);
    }
    return pipeline;
}

Pipeline Backend::quietRelay()
{
    return relayFor(Relay::Peer::Nobody, std::make_unique<Stream>(Descriptor(), Descriptor()));
}

void Backend::launch(const Entry& entry)
{
    if (entry.options.launch.isEmpty())
        return;
    ChildProcess::Recipe recipe = recipeFor(splitCommandLine(entry.options.launch).value(), entry.options);
    // The successor of a killed worker needs the program's port at once.
    recipe.grace = ProcessTree::Grace::None;
    launcher = std::make_unique<Launcher>(std::move(recipe), config.session.retryInterval);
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
    return std::make_unique<Backend>(
        entry, QDir(entry.options.folder).absolutePath().toUtf8(),
        [recipe = recipeFor(entry.command, entry.options), interval = entry.options.retryInterval()] {
            return std::make_unique<Translator>(std::make_unique<ProcessUpstream>(recipe), interval);
        });
}

std::unique_ptr<Backend> makeSharedBackend(const Entry& entry)
{
    const Options& options = entry.options;
    const auto multiplexer = std::make_shared<Multiplexer>(
        std::make_unique<ProcessUpstream>(recipeFor(entry.command, options)), systemClock(), options.retryInterval());
    auto backend = std::make_unique<Backend>(entry, "shared", [multiplexer] { return multiplexer->makeUpstream(); });
    backend->multiplexer = multiplexer;
    backend->runsOnDemand = options.lazy || options.idleStop.value_or(0ms) > 0ms;
    return backend;
}

std::unique_ptr<Backend> makeWorkerBackend(const Entry& entry)
{
    auto backend = std::make_unique<Backend>(entry, "through the worker", [entry] {
        return std::make_unique<WorkerUpstream>(paths::workerSocket(entry.name), entry.kind() == Kind::Adapter);
    });
    // The worker's own relay guards the results, applies the timeouts and decides when to give up.
    SessionConfig& session = backend->config.session;
    session.maxDisconnectedTime = session.requestTimeout = session.stepTimeout = 0ms;
    session.isBehindWorker = true;
    session.isLazy = false;
    session.idleStop = 0ms;
    backend->config.guard = {};
    backend->config.records = false;
    return backend;
}

std::unique_ptr<Backend> makeBrokenBackend(const Entry& entry, const QString& error)
{
    return std::make_unique<Backend>(entry, QByteArray(), [error] { return std::make_unique<BrokenUpstream>(error); });
}

} // namespace bk
