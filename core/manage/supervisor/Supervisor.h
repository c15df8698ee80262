// Runs a worker for each enabled entry that needs one, and answers on the control socket. It carries no MCP traffic.
#pragma once

#include "base/ipc/Control.h"
#include "base/platform/Files.h"
#include "base/platform/LocalSocket.h"
#include "base/settings/Settings.h"
#include "manage/supervisor/ChangeWatcher.h"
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

    /// Null when another process hosts the Supervisor of this home.
    static Result<std::unique_ptr<Supervisor>> start(Environment environment = Environment::Own);

    explicit Supervisor(FileLock lock);

    /// Tells everyone that this is on purpose, ends the workers, then emits finished(false).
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
        /// The entry whose activity it follows, and whether it has yet to hear of a change.
        QString followed;
        bool isActivityOwed = false;

        bool is(control::Role role) const { return hello && hello->role == role; }
    };

    void accept(std::unique_ptr<Stream> stream);
    void receive(Peer& peer, const control::Packet& packet);
    void greet(Peer& peer);
    Result<> obey(const control::Order& order);
    void tell(control::Role role, const QString& entry, const control::Packet& packet);

    void reload();
    void inherit(const Entry& entry);
    void apply(Settings settings);
    void reconcile();
    void onWorkerChanged();
    void pollWorkers();
    void upgradeIfIdle();

    Status status() const;
    void record(const QString& entry, Activity news);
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
    Timer upgradeTimer_;
};

} // namespace bk
