#include "manage/supervisor/Supervisor.h"

#include "base/platform/Log.h"
#include "base/platform/LoginShell.h"
#include "base/platform/Paths.h"
#include "manage/clients/Installations.h"

#include <QCoreApplication>
#include <QFile>

namespace bk {
namespace {

using control::Role;
using control::Verb;

/// How long the workers get to answer a poll.
constexpr Duration pollTime = 200ms;
/// How long a call that began just as an upgrade did may keep the other entries' workers down.
constexpr Duration maxUpgradeDowntime = 3s;

Duration retryIntervalOf(Entry entry)
{
    // A bad variable is reported by the worker.
    std::ignore = applyEnvironment(entry.options);
    return entry.options.retryInterval();
}

void adoptEnvironment(QProcessEnvironment environment)
{
    // A shell's start-up files must not move us to another home.
    environment.remove(paths::userHomeVariable);
    environment.remove(paths::homeVariable);
    for (const QString& name : environment.keys())
        qputenv(qPrintable(name), environment.value(name).toLocal8Bit());
}

} // namespace

Result<std::unique_ptr<Supervisor>> Supervisor::start(Environment environment, Lifetime lifetime)
{
    auto lock = FileLock::acquire(paths::supervisorLock());
    if (!lock)
        return fail(lock.error());
    if (!*lock)
        return nullptr;
    auto supervisor = std::make_unique<Supervisor>(std::move(**lock));
    Supervisor* self = supervisor.get();
    auto listener = LocalListener::listen(paths::controlSocket(),
                                          [self](std::unique_ptr<Stream> stream) { self->accept(std::move(stream)); });
    if (!listener)
        return fail(listener.error());
    self->listener_ = std::move(*listener);
    if (lifetime == Lifetime::OnDemand)
        self->idleExit_.emplace();
    if (environment == Environment::Own) {
        self->phase_ = Phase::Running;
    } else {
        askLoginEnvironment(self, [self](const QProcessEnvironment& login) {
            adoptEnvironment(login);
            self->phase_ = std::max(self->phase_, Phase::Running);
            self->reconcile();
        });
    }
    self->reload();
    return supervisor;
}

Supervisor::Supervisor(FileLock lock)
    : lock_(std::move(lock)), publishTimer_([this] { publish(); }), pollTimer_([this] { onPollAnswered(); })
{
    connect(&changes_, &ChangeWatcher::settingsChanged, this, &Supervisor::reload);
    connect(&changes_, &ChangeWatcher::programReplaced, this, [this] {
        isUpgradePending_ = true;
        pollWorkers();
    });
    connect(&losses_, &LossWatcher::changed, this, &Supervisor::publishSoon);
}

void Supervisor::quit()
{
    if (phase_ >= Phase::Quitting)
        return;
    phase_ = Phase::Quitting;
    for (const Peer& peer : peers_)
        peer.channel->send(control::Order{Verb::Quit});
    reconcile();
}

void Supervisor::accept(std::unique_ptr<Stream> stream)
{
    const auto peer = peers_.insert(
        peers_.end(), Peer{std::make_unique<control::Channel>(std::move(stream), control::Hello{Role::Supervisor})});
    control::Channel* channel = peer->channel.get();
    connect(channel, &control::Channel::received, this,
            [this, peer](const control::Packet& packet) { receive(*peer, packet); });
    connect(&channel->stream(), &Stream::congestionChanged, this, &Supervisor::publishSoon);
    connect(channel, &control::Channel::closed, this, [this, peer] {
        if (!peer->is(Role::Observer))
            publishSoon();
        const bool wasClient = peer->is(Role::Client);
        peers_.erase(peer);
        if (wasClient && idleExit_)
            pollWorkers();
    });
}

void Supervisor::receive(Peer& peer, const control::Packet& packet)
{
    if (const auto* hello = std::get_if<control::Hello>(&packet)) {
        peer.hello = *hello;
        handleHello(peer);
    } else if (const auto* order = std::get_if<control::Order>(&packet); order != nullptr && peer.is(Role::Observer)) {
        if (order->verb == Verb::Follow) {
            peer.followed = order->entry;
            recordActivity(order->entry, {});
        }
        const Result<> result = order->verb == Verb::Follow ? Result<>() : handleOrder(*order);
        // The status first, so that whoever gave the order already sees its effect.
        peer.channel->send(peer.published = status());
        peer.channel->send(control::Done{result ? QString() : result.error()});
    } else if (const auto* activity = std::get_if<Activity>(&packet); activity != nullptr && peer.hello) {
        recordActivity(peer.hello->entry, *activity);
    } else if (const auto* held = std::get_if<control::Assignment>(&packet); held != nullptr && peer.is(Role::Client)) {
        if (held->entry)
            adoptFromClient(*held->entry);
    } else if (const auto* report = std::get_if<Report>(&packet); report != nullptr && peer.hello) {
        receiveReport(peer, *report);
    }
}

void Supervisor::receiveReport(Peer& peer, const Report& report)
{
    const bool isFirst = !std::exchange(peer.report, report);
    publishSoon();
    if (!peer.hello || peer.hello->role != Role::Worker)
        return;
    // A worker's first report means that it listens, so its clients need not wait out their backoff.
    if (isFirst)
        sendTo(Role::Client, peer.hello->entry, control::Order{Verb::Retry});
    if (const auto worker = workers_.find(peer.hello->entry); worker != workers_.end() && report.hasCallsInFlight)
        worker->second->postponeKill();
}

void Supervisor::handleHello(Peer& peer)
{
    if (peer.is(Role::Observer))
        return peer.channel->send(peer.published = status());
    changes_.checkSoon();
    const QString& name = peer.hello->entry;
    // A worker that an earlier Supervisor started is sent away, since it would take our worker's socket.
    if (const auto own = workers_.find(name);
        peer.is(Role::Worker) && (own == workers_.end() || own->second->report().pid != peer.hello->pid)) {
        peer.hello.reset();
        return peer.channel->send(control::Assignment());
    }
    if (settings_.find(name) == nullptr)
        reload();
    if (const Entry* entry = settings_.find(name))
        peer.channel->send(control::Assignment{settings_.inForce(*entry)});
    else if (hasSettings_ && settings_.findUnreadable(name) == nullptr)
        peer.channel->send(control::Assignment());
    if (peer.is(Role::Client) && idleExit_)
        idleExit_->update({.hasClients = true}, systemClock().now());
    publishSoon();
}

Result<> Supervisor::handleOrder(const control::Order& order)
{
    if (order.verb == Verb::Quit) {
        quit();
        if (order.isImmediate) {
            for (const auto& [name, worker] : workers_)
                sendTo(Role::Worker, name, order);
        }
        return {};
    }
    reload();
    if (order.verb == Verb::Reload)
        return settingsError_.isEmpty() ? Result<>() : fail(settingsError_);
    const auto entry = settings_.requireOn(order.entry);
    if (!entry)
        return fail(entry.error());
    const auto worker = workers_.find(entry->name);
    const bool hasWorker = entry->hasWorker() && worker != workers_.end();
    if (order.verb == Verb::Retry) {
        sendTo(Role::Worker, entry->name, order);
        sendTo(Role::Client, entry->name, order);
        if (hasWorker && phase_ == Phase::Running)
            worker->second->retry();
    } else if (order.verb == Verb::Restart && !hasWorker) {
        sendTo(Role::Client, entry->name, order);
    } else if (order.verb == Verb::Restart) {
        if (order.isImmediate)
            sendTo(Role::Worker, entry->name, order);
        worker->second->setRetryInterval(retryIntervalOf(*entry));
        worker->second->restart();
    }
    return {};
}

void Supervisor::sendTo(Role role, const QString& entry, const control::Packet& packet)
{
    for (const Peer& peer : peers_) {
        if (peer.is(role) && peer.hello->entry == entry)
            peer.channel->send(packet);
    }
}

void Supervisor::reload()
{
    publishSoon();
    auto loaded = loadSettings();
    if (!loaded) {
        if (std::exchange(settingsError_, loaded.error()) != loaded.error())
            qCWarning(lcBridge).noquote() << settingsError_;
        return;
    }
    settingsError_.clear();
    hasSettings_ = true;
    // A mistake in one entry does not stop it while its last good settings are known.
    for (const UnreadableEntry& unreadable : loaded->unreadable) {
        if (const Entry* lastGood = settings_.find(unreadable.name))
            loaded->entries.push_back(*lastGood);
    }
    apply(std::move(*loaded));
}

/// Takes an entry's last good settings from a client, when the file or that entry in it cannot be read.
void Supervisor::adoptFromClient(const Entry& entry)
{
    if (hasSettings_ && settings_.findUnreadable(entry.name) == nullptr)
        return;
    Settings settings{.entries = settings_.entries, .paused = settings_.paused};
    if (!settings.add(entry))
        return;
    settings.unreadable = settings_.unreadable;
    apply(std::move(settings));
}

void Supervisor::apply(Settings settings)
{
    const Settings before = std::exchange(settings_, std::move(settings));
    for (const Entry& old : before.entries) {
        if (settings_.find(old.name) == nullptr) {
            sendTo(Role::Client, old.name, control::Assignment());
            activities_.erase(old.name);
        }
    }
    for (const Entry& saved : settings_.entries) {
        const Entry entry = settings_.inForce(saved);
        const Entry* old = before.find(entry.name);
        const Entry previous = old != nullptr ? before.inForce(*old) : Entry();
        if (previous == entry)
            continue;
        sendTo(Role::Client, entry.name, control::Assignment{entry});
        if (entry.hasWorker())
            updateWorker(entry, previous);
    }
    reconcile();
    if (idleExit_)
        pollWorkers();
}

/// A new policy applies to the running worker. A new target needs a new worker.
void Supervisor::updateWorker(const Entry& entry, const Entry& previous)
{
    auto& worker = workers_[entry.name];
    if (!worker) {
        worker = std::make_unique<WorkerProcess>(entry.name);
        connect(worker.get(), &WorkerProcess::changed, this, &Supervisor::onWorkerChanged, Qt::QueuedConnection);
    }
    worker->setRetryInterval(retryIntervalOf(entry));
    if (previous.enabled != entry.enabled || previous.withoutPolicy() != entry.withoutPolicy())
        worker->restart();
    else if (!worker->isStopping())
        sendTo(Role::Worker, entry.name, control::Assignment{entry});
}

void Supervisor::reconcile()
{
    for (const auto& [name, worker] : workers_) {
        const Entry* entry = settings_.find(name);
        worker->setWanted(phase_ == Phase::Running && !settings_.paused && entry != nullptr && entry->enabled
                          && entry->hasWorker());
    }
    QMetaObject::invokeMethod(this, &Supervisor::onWorkerChanged, Qt::QueuedConnection);
}

void Supervisor::onWorkerChanged()
{
    std::erase_if(workers_, [this](const auto& item) {
        const bool isObsolete = !item.second->isRunning() && settings_.find(item.first) == nullptr;
        if (isObsolete)
            QFile::remove(paths::workerSocket(item.first));
        return isObsolete;
    });
    publishSoon();
    const bool isEnding = phase_ == Phase::Upgrading || phase_ == Phase::Quitting;
    if (!isEnding || std::ranges::any_of(workers_, [](const auto& item) { return item.second->isRunning(); }))
        return;
    // The socket stayed open until now, so that `status` and `quit --now` work while calls finish.
    listener_.reset();
    emit finished(std::exchange(phase_, Phase::Finished) == Phase::Upgrading);
}

bool Supervisor::hasClients() const
{
    return std::ranges::any_of(peers_, [](const Peer& peer) { return peer.is(Role::Client); });
}

bool Supervisor::hasCallsInFlight() const
{
    return std::ranges::any_of(
        peers_, [](const Peer& peer) { return peer.is(Role::Worker) && peer.report && peer.report->hasCallsInFlight; });
}

bool Supervisor::hasLaunchedProgram() const
{
    return !settings_.paused && std::ranges::any_of(settings_.entries, [](const Entry& entry) {
        return entry.enabled && !entry.options.launch.isEmpty();
    });
}

/// Workers do not report the start and end of each call, so they are asked when it matters.
void Supervisor::pollWorkers()
{
    if (phase_ > Phase::Running || pollTimer_.isActive())
        return;
    for (const Peer& peer : peers_) {
        if (peer.is(Role::Worker))
            peer.channel->send(control::Order{Verb::Poll});
    }
    pollTimer_.startIn(pollTime);
}

void Supervisor::onPollAnswered()
{
    if (phase_ >= Phase::Quitting)
        return;
    if (shouldEndAsUnused()) {
        // No peer is told to quit, so an attached tray takes over.
        qCInfo(lcBridge) << "no client is left; ending";
        phase_ = Phase::Quitting;
        reconcile();
    } else if (isUpgradePending_) {
        advanceUpgrade();
    } else if (!hasClients() && !hasLaunchedProgram()) {
        pollWorkers();
    }
}

bool Supervisor::shouldEndAsUnused()
{
    return idleExit_
           && idleExit_->update({hasClients(), hasCallsInFlight(), hasLaunchedProgram(), clients::isEjected()},
                                systemClock().now());
}

/// Stops the workers only when all are idle, since the first to end is down for as long as the last is busy.
void Supervisor::advanceUpgrade()
{
    if (phase_ == Phase::Upgrading && hasCallsInFlight()) {
        qCInfo(lcBridge) << "a call began during the upgrade; serving on until it ends";
        phase_ = Phase::Running;
        reconcile();
    }
    // The last good settings would be lost with this process.
    if (phase_ == Phase::Preparing || !settingsError_.isEmpty() || hasCallsInFlight())
        return pollWorkers();
    if (std::exchange(phase_, Phase::Upgrading) == Phase::Running)
        qCInfo(lcBridge) << "the program was upgraded; restarting";
    pollTimer_.startIn(maxUpgradeDowntime);
    reconcile();
}

Status Supervisor::status() const
{
    std::map<QString, std::vector<const Peer*>> peersByEntry;
    for (const Peer& peer : peers_) {
        if (peer.hello && (peer.is(Role::Worker) || peer.is(Role::Client)))
            peersByEntry[peer.hello->entry].push_back(&peer);
    }
    Status status{.supervisorPid = QCoreApplication::applicationPid(),
                  .settingsError = settingsError_,
                  .paused = settings_.paused};
    for (const Entry& entry : settings_.entries)
        status.entries.push_back(statusOf(entry, peersByEntry[entry.name]));
    for (const UnreadableEntry& unreadable : settings_.unreadable) {
        auto entry = std::ranges::find(status.entries, unreadable.name, &EntryStatus::name);
        if (entry == status.entries.end())
            entry = status.entries.insert(entry, {{}, unreadable.name});
        entry->health.add(
            {.state = State::Failed, .lastError = unreadable.error, .errorCode = ErrorCode::UnreadableEntry});
    }
    return status;
}

EntryStatus Supervisor::statusOf(const Entry& entry, const std::vector<const Peer*>& peers) const
{
    const WorkerProcess* worker = entry.hasWorker() ? workers_.at(entry.name).get() : nullptr;
    EntryStatus sum{worker != nullptr ? worker->report() : Report(), entry.name, entry.target(), entry.enabled};
    Health clients{.state = State::Off};
    for (const Peer* peer : peers) {
        sum.clients += peer->is(Role::Client) ? 1 : 0;
        if (peer->hello)
            sum.processes.pids += peer->hello->pid;
        if (!peer->report)
            continue;
        const Report& report = *peer->report;
        if (report.pid)
            sum.processes.groups += *report.pid;
        if (peer->is(Role::Client)) {
            clients.add(report.health);
        } else if (worker != nullptr && (!worker->isStopping() || report.hasCallsInFlight)) {
            sum.health = report.health;
            sum.isFinishingCalls = worker->isStopping();
        }
        if (worker == nullptr) {
            sum.pid = sum.pid ? sum.pid : report.pid;
            sum.restarts += report.restarts;
        }
    }
    // A client that is connected to the worker does not prove that the server is connected: it may be idle.
    if (worker != nullptr && clients.state == State::Connected)
        clients.state = State::Idle;
    sum.health.add(clients);
    sum.lostFrom = losses_.lostFrom(entry.name);
    if (!entry.enabled || settings_.paused)
        sum.health = {.state = State::Off, .dropped = sum.health.dropped};
    return sum;
}

void Supervisor::recordActivity(const QString& entry, Activity activity)
{
    if (settings_.find(entry) == nullptr)
        return;
    activities_.try_emplace(entry, Activity{entry}).first->second.add(std::move(activity));
    for (Peer& peer : peers_)
        peer.hasUnsentActivity = peer.hasUnsentActivity || peer.followed == entry;
    publishSoon();
}

void Supervisor::publish()
{
    const Status current = status();
    for (const EntryStatus& entry : current.entries) {
        const auto known = activities_.find(entry.name);
        if (known == activities_.end() || known->second.timeline.empty()
            || known->second.timeline.back().state != entry.health.state)
            recordActivity(entry.name, {.timeline = {{wallTimeNow(), entry.health.state, entry.health.lastError}}});
    }
    for (Peer& peer : peers_) {
        // An observer that does not read gets the latest once it does, and nothing in between.
        if (!peer.is(Role::Observer) || peer.channel->stream().isCongested())
            continue;
        if (peer.published != current)
            peer.channel->send(peer.published = current);
        if (std::exchange(peer.hasUnsentActivity, false) && activities_.contains(peer.followed))
            peer.channel->send(activities_.at(peer.followed));
    }
}

void Supervisor::publishSoon()
{
    publishTimer_.ensureStartedIn(20ms);
}

} // namespace bk
