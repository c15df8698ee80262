#include "relay/Connector.h"

#include "platform/Log.h"
#include "platform/Paths.h"
#include "platform/Program.h"
#include "settings/Settings.h"

#include <QDir>

namespace bk {
namespace {

/// The Supervisor outlives this client and serves others, so it gets none of this client's environment.
Result<> startSupervisor()
{
    QProcessEnvironment environment;
    environment.insert("HOME", QDir::homePath());
    if (const QString home = paths::customHome(); !home.isEmpty())
        environment.insert(paths::homeVariable, home);
    return program::startDetached({program::path(), "supervise", "--login-environment"}, environment);
}

} // namespace

Connector::Connector(const Entry& entry)
    : entry_(entry), worker_(paths::workerSocket(entry.name)), breaker_(Backoff(defaultRetryInterval)),
      relay_(Relay::Peer::Client, Stream::standard(), worker_, breaker_, config()),
      reporter_({control::Role::Client, entry.name}, [this] { return Report{relay_.session().health()}; }),
      seekTimer_([this] { seekSupervisor(); }), soughtSince_(systemClock().now())
{
    entry.hideSecrets();
    relay_.session().setEnabled(entry.enabled);
    connect(&relay_, &Relay::healthUpdated, &reporter_, &Reporter::reportSoon);
    connect(&relay_, &Relay::requestArrived, this, &Connector::onRequest);
    connect(&reporter_, &Reporter::assigned, this, &Connector::follow);
    connect(&reporter_, &Reporter::ordered, this, &Connector::obey);
    connect(&reporter_, &Reporter::detached, this, [this](bool deliberate) {
        wantsSupervisor_ = !deliberate;
        soughtSince_ = systemClock().now();
        // A Supervisor that replaces itself, or a tray that takes over, needs a moment.
        nextStartAt_ = soughtSince_ + (deliberate ? 0ms : 200ms);
        seekSupervisor();
    });
    seekSupervisor();
}

/// The worker's session applies the timeouts and decides when to give up.
SessionConfig Connector::config() const
{
    Entry entry = entry_;
    if (const auto applied = applyEnvironment(entry.options); !applied)
        qCWarning(lcBridge).noquote() << applied.error();
    SessionConfig config = sessionConfigFor(entry);
    config.maxDisconnectedTime = config.requestTimeout = config.stepTimeout = 0ms;
    return config;
}

void Connector::follow(const std::optional<Entry>& entry)
{
    starts_.reset();
    relay_.session().setEnabled(entry && entry->enabled);
    if (!entry)
        return;
    Entry before = std::exchange(entry_, *entry);
    before.enabled = entry_.enabled;
    entry_.hideSecrets();
    if (before != entry_)
        relay_.session().restart(worker_, config());
}

void Connector::obey(control::Verb verb)
{
    if (verb == control::Verb::Retry)
        relay_.session().retry();
}

void Connector::onRequest()
{
    if (reporter_.isAttached() || wantsSupervisor_)
        return;
    // Nobody could tell us of changes since the Supervisor quit.
    if (const auto settings = loadSettings()) {
        const Entry* entry = settings->find(entry_.name);
        follow(entry != nullptr ? std::optional(*entry) : std::nullopt);
    }
    wantsSupervisor_ = true;
    soughtSince_ = systemClock().now();
    seekSupervisor();
}

void Connector::seekSupervisor()
{
    if (reporter_.attach())
        return seekTimer_.stop();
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
