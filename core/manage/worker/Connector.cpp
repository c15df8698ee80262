#include "manage/worker/Connector.h"

#include "base/platform/Log.h"
#include "base/platform/Paths.h"
#include "base/platform/Program.h"
#include "base/settings/Settings.h"
#include "transport/downstream/LineDownstream.h"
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
    return program::startDetached({program::path(), "supervise", "--login-environment", "--on-demand"}, environment);
}

} // namespace

Connector::Connector(const Entry& entry)
    : entry_(entry), backend_(backendFor(entry)),
      relay_(backend_->relayFor(std::make_unique<LineDownstream>(Stream::standard()))),
      reporter_({control::Role::Client, entry.name}, [this] { return report(); }),
      seekTimer_([this] { seekSupervisor(); }), soughtSince_(systemClock().now())
{
    relay_->session().setEnabled(entry.enabled);
    reporter_.follow(*relay_);
    connect(relay_.get(), &Relay::requestArrived, this, &Connector::onRequest);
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

std::unique_ptr<Backend> Connector::backendFor(Entry entry)
{
    // A local server's output belongs in the entry's log. For other entries, the worker writes that log.
    entry.hasWorker() ? log::toStandardError() : log::toFile(paths::logFile(entry.name));
    if (const auto applied = applyEnvironment(entry.options); !applied)
        return makeBrokenBackend(entry, {ErrorCode::Misconfigured, applied.error()});
    return entry.hasWorker() ? makeWorkerBackend(entry) : makeLocalBackend(entry);
}

Report Connector::report()
{
    const Session& session = relay_->session();
    return {session.health(), session.pid(), session.crashes()};
}

void Connector::follow(const std::optional<Entry>& entry)
{
    if (entry && *entry != entry_) {
        const Entry before = std::exchange(entry_, *entry);
        const auto backend = backendFor(entry_);
        relay_->setPolicy(backend->policy);
        if (before.withoutPolicy() != entry_.withoutPolicy()
            || relay_->session().health().errorCode == ErrorCode::Misconfigured)
            relay_->session().restart(Patience::WaitForCalls, backend->makeUpstream());
    }
    isRemoved_ = !entry;
    relay_->session().setEnabled(entry && entry->enabled);
}

void Connector::obey(const control::Order& order)
{
    if (order.verb == control::Verb::Retry)
        relay_->session().retryNow();
    else if (order.verb == control::Verb::Quit)
        wantsSupervisor_ = false;
    else if (order.verb == control::Verb::Restart)
        relay_->session().restart(order.isImmediate ? Patience::Now : Patience::WaitForCalls);
}

void Connector::onRequest()
{
    // A call that follows `disable` or `quit` must not overtake the news of it.
    if (reporter_.catchUp() || wantsSupervisor_)
        return;
    // Nobody could tell us of changes since the Supervisor quit.
    if (const auto settings = loadSettings(); settings && settings->findUnreadable(entry_.name) == nullptr) {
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
