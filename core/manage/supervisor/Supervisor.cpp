#include "manage/supervisor/Supervisor.h"

#include "base/platform/Log.h"
#include "base/platform/LoginShell.h"
#include "base/platform/Paths.h"

#include <QCoreApplication>
#include <QFile>

namespace bk {
namespace {

using control::Role;
using control::Verb;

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

Result<std::unique_ptr<Supervisor>> Supervisor::start(Environment environment)
{
    auto lock = FileLock::acquire(paths::runFolder() + "/supervisor.lock");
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
    : lock_(std::move(lock)), publishTimer_([this] { publish(); }), upgradeTimer_([this] { upgradeIfIdle(); })
{
    connect(&changes_, &ChangeWatcher::settingsChanged, this, &Supervisor::reload);
    connect(&changes_, &ChangeWatcher::programReplaced, this, &Supervisor::pollWorkers);
    connect(&losses_, &LossWatcher::changed, this, &Supervisor::publishSoon);
}

void Supervisor::quit()
{
    if (phase_ >= Phase::Quitting)
        return;
    phase_ = Phase::Quitting;
    listener_.reset();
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
        peers_.erase(peer);
    });
}

void Supervisor::receive(Peer& peer, const control::Packet& packet)
{
    if (const auto* hello = std::get_if<control::Hello>(&packet)) {
        peer.hello = *hello;
        greet(peer);
    } else if (const auto* order = std::get_if<control::Order>(&packet); order != nullptr && peer.is(Role::Observer)) {
        if (order->verb == Verb::Follow) {
            peer.followed = order->entry;
            record(order->entry, {});
        }
        const Result<> result = order->verb == Verb::Follow ? Result<>() : obey(*order);
        // The status first, so that whoever gave the order already sees its effect.
        peer.channel->send(peer.published = status());
        peer.channel->send(control::Done{result ? QString() : result.error()});
    } else if (const auto* news = std::get_if<Activity>(&packet); news != nullptr && peer.hello) {
        record(peer.hello->entry, *news);
    } else if (const auto* held = std::get_if<control::Assignment>(&packet); held != nullptr && peer.is(Role::Client)) {
        if (held->entry)
            inherit(*held->entry);
    } else if (const auto* report = std::get_if<Report>(&packet); report != nullptr && peer.hello) {
        // A worker's first report means that it listens, so its clients need not wait out their backoff.
        if (!std::exchange(peer.report, *report) && peer.is(Role::Worker))
            tell(Role::Client, peer.hello->entry, control::Order{Verb::Retry});
        publishSoon();
    }
}

void Supervisor::greet(Peer& peer)
{
    if (peer.is(Role::Observer))
        return peer.channel->send(peer.published = status());
    changes_.lookSoon();
    const QString& name = peer.hello->entry;
    // One that a dead Supervisor started would take the socket from ours.
    if (const auto own = workers_.find(name);
        peer.is(Role::Worker) && (own == workers_.end() || own->second->report().pid != peer.hello->pid)) {
        peer.hello.reset();
        return peer.channel->send(control::Assignment());
    }
    if (settings_.find(name) == nullptr)
        reload();
    if (const Entry* entry = settings_.find(name))
        peer.channel->send(control::Assignment{settings_.inForce(*entry)});
    else if (hasSettings_)
        peer.channel->send(control::Assignment());
    if (peer.is(Role::Worker) && phase_ == Phase::Upgrading)
        peer.channel->send(control::Order{Verb::Retire});
    publishSoon();
}

Result<> Supervisor::obey(const control::Order& order)
{
    if (order.verb == Verb::Quit) {
        quit();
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
        tell(Role::Worker, entry->name, order);
        tell(Role::Client, entry->name, order);
        if (hasWorker && phase_ == Phase::Running)
            worker->second->retry();
    } else if (order.verb == Verb::Restart && !hasWorker) {
        tell(Role::Client, entry->name, order);
    } else if (order.verb == Verb::Restart) {
        worker->second->restart(retryIntervalOf(*entry));
    }
    return {};
}

void Supervisor::tell(Role role, const QString& entry, const control::Packet& packet)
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
    apply(std::move(*loaded));
}

/// A Supervisor that started beside a damaged file has no last good settings but those that its clients hold.
void Supervisor::inherit(const Entry& entry)
{
    if (Settings settings = settings_; !hasSettings_ && settings.add(entry))
        apply(std::move(settings));
}

void Supervisor::apply(Settings settings)
{
    const Settings before = std::exchange(settings_, std::move(settings));
    for (const Entry& old : before.entries) {
        if (settings_.find(old.name) == nullptr) {
            tell(Role::Client, old.name, control::Assignment());
            activities_.erase(old.name);
        }
    }
    for (const Entry& entry : settings_.entries) {
        if (const Entry* old = before.find(entry.name);
            old != nullptr && before.inForce(*old) == settings_.inForce(entry))
            continue;
        tell(Role::Client, entry.name, control::Assignment{settings_.inForce(entry)});
        if (!entry.hasWorker())
            continue;
        auto& worker = workers_[entry.name];
        if (!worker) {
            worker = std::make_unique<WorkerProcess>(entry.name);
            connect(worker.get(), &WorkerProcess::changed, this, &Supervisor::onWorkerChanged, Qt::QueuedConnection);
        }
        worker->restart(retryIntervalOf(entry));
    }
    reconcile();
}

void Supervisor::reconcile()
{
    if (phase_ != Phase::Upgrading) {
        for (const auto& [name, worker] : workers_) {
            const Entry* entry = settings_.find(name);
            worker->setWanted(phase_ == Phase::Running && !settings_.paused && entry != nullptr && entry->enabled
                              && entry->hasWorker());
        }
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
    if (isEnding && std::ranges::none_of(workers_, [](const auto& item) { return item.second->isRunning(); }))
        emit finished(std::exchange(phase_, Phase::Finished) == Phase::Upgrading);
}

void Supervisor::pollWorkers()
{
    for (const auto& [name, worker] : workers_)
        tell(Role::Worker, name, control::Order{Verb::Poll});
    upgradeTimer_.startIn(100ms);
}

/// Waits until every worker is idle, since the first to retire would be down for as long as the last is busy.
void Supervisor::upgradeIfIdle()
{
    if (phase_ > Phase::Running)
        return;
    const auto isBusy = [](const Peer& peer) {
        return peer.is(Role::Worker) && peer.report && peer.report->hasCallsInFlight;
    };
    // The last good settings would be lost with this process.
    if (phase_ == Phase::Preparing || !settingsError_.isEmpty() || std::ranges::any_of(peers_, isBusy))
        return pollWorkers();
    qCInfo(lcBridge) << "the program was upgraded; restarting";
    phase_ = Phase::Upgrading;
    for (const auto& [name, worker] : workers_) {
        worker->expectEnd();
        tell(Role::Worker, name, control::Order{Verb::Retire});
    }
    reconcile();
}

Status Supervisor::status() const
{
    std::multimap<QString, const Peer*> peersByEntry;
    for (const Peer& peer : peers_) {
        if (peer.is(Role::Worker) || peer.is(Role::Client))
            peersByEntry.emplace(peer.hello->entry, &peer);
    }
    Status status{.supervisorPid = QCoreApplication::applicationPid(),
                  .settingsError = settingsError_,
                  .paused = settings_.paused};
    for (const Entry& entry : settings_.entries) {
        const WorkerProcess* worker = entry.hasWorker() ? workers_.at(entry.name).get() : nullptr;
        EntryStatus sum{worker != nullptr ? worker->report() : Report(), entry.name, entry.target(), entry.enabled};
        Health clients{.state = State::Off};
        for (auto [item, end] = peersByEntry.equal_range(entry.name); item != end; ++item) {
            const Peer& peer = *item->second;
            sum.clients += peer.is(Role::Client) ? 1 : 0;
            sum.processes.pids += peer.hello->pid;
            if (!peer.report)
                continue;
            if (peer.report->pid)
                sum.processes.groups += *peer.report->pid;
            if (peer.is(Role::Client))
                clients.add(peer.report->health);
            else if (worker != nullptr && !worker->isStopping())
                sum.health = peer.report->health;
            if (worker == nullptr) {
                sum.pid = sum.pid ? sum.pid : peer.report->pid;
                sum.restarts += peer.report->restarts;
            }
        }
        // That a client reaches the worker says nothing of the server, which may be stopped for now.
        if (worker != nullptr && clients.state == State::Connected)
            clients.state = State::Idle;
        sum.health.add(clients);
        sum.lostFrom = losses_.lostFrom(entry.name);
        if (!entry.enabled || settings_.paused)
            sum.health = {.state = State::Off, .dropped = sum.health.dropped};
        status.entries.push_back(std::move(sum));
    }
    return status;
}

void Supervisor::record(const QString& entry, Activity news)
{
    if (settings_.find(entry) == nullptr)
        return;
    activities_.try_emplace(entry, Activity{entry}).first->second.add(std::move(news));
    for (Peer& peer : peers_)
        peer.isActivityOwed = peer.isActivityOwed || peer.followed == entry;
    publishSoon();
}

void Supervisor::publish()
{
    const Status current = status();
    for (const EntryStatus& entry : current.entries) {
        const auto known = activities_.find(entry.name);
        if (known == activities_.end() || known->second.timeline.empty()
            || known->second.timeline.back().state != entry.health.state)
            record(entry.name, {.timeline = {{wallTimeNow(), entry.health.state, entry.health.lastError}}});
    }
    for (Peer& peer : peers_) {
        // An observer that does not read gets the latest once it does, and nothing in between.
        if (!peer.is(Role::Observer) || peer.channel->stream().isCongested())
            continue;
        if (peer.published != current)
            peer.channel->send(peer.published = current);
        if (std::exchange(peer.isActivityOwed, false) && activities_.contains(peer.followed))
            peer.channel->send(activities_.at(peer.followed));
    }
}

void Supervisor::publishSoon()
{
    publishTimer_.ensureStartedIn(20ms);
}

} // namespace bk
