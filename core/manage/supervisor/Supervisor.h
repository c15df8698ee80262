// Runs a worker for each enabled entry that needs one, and answers on the control socket. It carries no MCP traffic.
#pragma once

#include "base/ipc/Control.h"
#include "base/platform/Files.h"
#include "base/platform/LocalSocket.h"
#include "base/settings/Settings.h"
#include "manage/supervisor/ChangeWatcher.h"
#include "manage/supervisor/IdleExit.h"
#include "manage/supervisor/LossWatcher.h"
#include "manage/supervisor/WorkerProcess.h"

#include <list>
#include <map>

namespace bk {

class Supervisor : public QObject {
    Q_OBJECT
public:
    /// Whose environment the workers get.
    enum class Environment { Own, Login };

    /// One that a client started on demand ends once nothing uses it; see IdleExit.
    enum class Lifetime { UntilQuit, OnDemand };

    /// Null when another process hosts the Supervisor of this home.
    static Result<std::unique_ptr<Supervisor>> start(Environment environment = Environment::Own,
                                                     Lifetime lifetime = Lifetime::UntilQuit);

    explicit Supervisor(FileLock lock);

    /// Tells every peer that the end is deliberate, lets the workers finish their calls, then emits finished(false).
    void quit();

signals:
    /// The host should now exit or, after an upgrade, program::replaceWith() its own command line.
    void finished(bool upgraded);

private:
    enum class Phase { Preparing, Running, Upgrading, Quitting, Finished };
    struct Peer {
        std::unique_ptr<control::Channel> channel;
        std::optional<control::Hello> hello;
        std::optional<Report> report;
        /// What an observer was last sent.
        Status published;
        /// The entry whose activity it follows, and whether a change to that is still to be sent.
        QString followed;
        bool hasUnsentActivity = false;

        bool is(control::Role role) const { return hello && hello->role == role; }
    };

    void accept(std::unique_ptr<Stream> stream);
    void receive(Peer& peer, const control::Packet& packet);
    void receiveReport(Peer& peer, const Report& report);
    void handleHello(Peer& peer);
    Result<> handleOrder(const control::Order& order);
    void sendTo(control::Role role, const QString& entry, const control::Packet& packet);

    void reload();
    void adoptFromClient(const Entry& entry);
    void apply(Settings settings);
    void updateWorker(const Entry& entry, const Entry& previous);
    void reconcile();
    void onWorkerChanged();

    bool hasClients() const;
    bool hasCallsInFlight() const;
    bool hasLaunchedProgram() const;
    void pollWorkers();
    void onPollAnswered();
    bool shouldEndAsUnused();
    void advanceUpgrade();

    Status status() const;
    EntryStatus statusOf(const Entry& entry, const std::vector<const Peer*>& peers) const;
    void recordActivity(const QString& entry, Activity activity);
    void publish();
    void publishSoon();

    FileLock lock_;
    Phase phase_ = Phase::Preparing;
    Settings settings_;
    /// False until the settings have been read once, so that a damaged file removes nobody's entry.
    bool hasSettings_ = false;
    QString settingsError_;
    std::map<QString, std::unique_ptr<WorkerProcess>> workers_;
    std::list<Peer> peers_;
    std::map<QString, Activity> activities_;
    std::unique_ptr<LocalListener> listener_;
    ChangeWatcher changes_;
    LossWatcher losses_;
    Timer publishTimer_;
    Timer pollTimer_;
    bool isUpgradePending_ = false;
    /// Set for Lifetime::OnDemand.
    std::optional<IdleExit> idleExit_;
};

} // namespace bk
