#include "manage/worker/Connector.h"

#include "base/platform/Log.h"
#include "base/platform/Paths.h"
#include "base/platform/Program.h"
#include "base/settings/Settings.h"
#include "transport/oauth/TokenStore.h"

namespace bk {
namespace {

/// The Supervisor outlives this client and serves others, so it gets none of this client's environment.
Result<> startSupervisor()
{
    QProcessEnvironment environment;
    environment.insert(paths::userHomeVariable, paths::userHome());
    if (const QString home = paths::customHome(); !home.isEmpty())
        environment.insert(paths::homeVariable, home);
    if (!qEnvironmentVariableIsEmpty(auth::TokenStore::noKeychainVariable))
        environment.insert(auth::TokenStore::noKeychainVariable, "1");
    return program::startDetached({program::path(), "supervise", "--login-environment"}, environment);
}

} // namespace

Connector::Connector(const Entry& entry)
    : entry_(entry), breaker_(Backoff(defaultRetryInterval)), relay_([&] {
          const Route& route = routes_.emplace_back(routeTo(entry));
          return Relay(Relay::Peer::Client, Stream::standard(), *route.upstream, breaker_, route.backend->config);
      }()),
      reporter_({control::Role::Client, entry.name}, [this] { return report(); }),
      seekTimer_([this] { seekSupervisor(); }), soughtSince_(systemClock().now())
{
    relay_.session().setEnabled(entry.enabled);
    reporter_.follow(relay_);
    connect(&relay_, &Relay::requestArrived, this, &Connector::onRequest);
    connect(&reporter_, &Reporter::assigned, this, [this](const std::optional<Entry>& assigned) {
        wantsSupervisor_ = true;
        starts_.reset();
        follow(assigned);
    });
    connect(&reporter_, &Reporter::ordered, this, &Connector::obey);
    connect(&reporter_, &Reporter::detached, this, [this](bool deliberate) {
        soughtSince_ = systemClock().now();
        // A Supervisor that replaces itself, or a tray that takes over, needs a moment.
        nextStartAt_ = soughtSince_ + (deliberate ? 0ms : 200ms);
        seekSupervisor();
    });
    seekSupervisor();
}

Connector::Route Connector::routeTo(Entry entry)
{
    // A local server's output belongs in the entry's log. Other entries have their worker's account there.
    entry.hasWorker() ? log::toStandardError() : log::toFile(paths::logFile(entry.name));
    Route route;
    if (const auto applied = applyEnvironment(entry.options); !applied)
        route.backend = makeBrokenBackend(entry, applied.error());
    else
        route.backend = entry.hasWorker() ? makeWorkerBackend(entry) : makeLocalBackend(entry);
    route.upstream = route.backend->makeUpstream();
    return route;
}

Report Connector::report()
{
    const Session& session = relay_.session();
    return {session.health(), session.upstream().pid(), session.crashes()};
}

void Connector::follow(const std::optional<Entry>& entry)
{
    if (entry) {
        Entry before = std::exchange(entry_, *entry);
        before.enabled = entry_.enabled;
        if (before != entry_) {
            Route route = routeTo(entry_);
            const Upstream* inUse = &relay_.session().upstream();
            relay_.restart(*route.upstream, route.backend->config);
            routes_.remove_if([inUse](const Route& old) { return old.upstream.get() != inUse; });
            routes_.push_back(std::move(route));
        }
    }
    isRemoved_ = !entry;
    relay_.session().setEnabled(entry && entry->enabled);
}

void Connector::obey(control::Verb verb)
{
    if (verb == control::Verb::Retry)
        relay_.session().retry();
    else if (verb == control::Verb::Quit)
        wantsSupervisor_ = false;
    else if (verb == control::Verb::Restart)
        relay_.restart(*routes_.back().upstream, routes_.back().backend->config);
}

void Connector::onRequest()
{
    // A call that follows `disable` or `quit` must not overtake the news of it.
    if (reporter_.catchUp() || wantsSupervisor_)
        return;
    // Nobody could tell us of changes since the Supervisor quit.
    if (const auto settings = loadSettings()) {
        const Entry* entry = settings->find(entry_.name);
        follow(entry != nullptr ? std::optional(settings->inForce(*entry)) : std::nullopt);
    }
    wantsSupervisor_ = true;
    soughtSince_ = systemClock().now();
    seekSupervisor();
}

void Connector::seekSupervisor()
{
    if (reporter_.attach()) {
        if (!isRemoved_)
            reporter_.remind(entry_);
        return seekTimer_.stop();
    }
    const Instant now = systemClock().now();
    if (wantsSupervisor_ && now >= nextStartAt_) {
        nextStartAt_ = now + starts_.next();
        if (const auto started = startSupervisor(); !started)
            qCWarning(lcBridge).noquote() << started.error();
    }
    // The longer it has been away, the less often we look.
    seekTimer_.startIn(std::clamp<Duration>((now - soughtSince_) / 4, 10ms, 5s));
}

} // namespace bk
