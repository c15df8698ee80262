// The process behind one entry: a relay for each attached client and, while there is none, a relay
// of its own that shows whether the server is up.
#pragma once

#include "base/platform/LocalSocket.h"
#include "manage/worker/Backend.h"
#include "manage/worker/Reporter.h"

#include <list>

namespace bk {

class Worker : public QObject {
    Q_OBJECT
public:
    explicit Worker(const QString& name);

    /// Fails when no Supervisor runs. The entry comes from there.
    Result<> start();
    /// Lets the calls in flight finish, hands the waiting ones back, and emits finished().
    void stop(Patience patience = Patience::WaitForCalls);

signals:
    void finished(bool isClean);

private:
    void finish();
    void serve(Entry entry);
    void applyPolicy(Entry entry);
    void obey(const control::Order& order);
    Relay& addRelay(std::unique_ptr<Relay> added);
    void removeRelay(const Relay* relay);
    void watch();
    void stopWatching();
    Report report() const;

    QString name_;
    Reporter reporter_;
    std::unique_ptr<Backend> backend_;
    std::list<std::unique_ptr<Relay>> relays_;
    std::unique_ptr<LocalListener> listener_;
    /// The relay without a client.
    Relay* watcher_ = nullptr;
    Timer heartbeat_;
    Timer busyReports_;
    int clients_ = 0;
    qint64 droppedEarlier_ = 0;
    bool isStopping_ = false;
};

} // namespace bk
