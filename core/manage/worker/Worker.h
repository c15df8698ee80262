// The process behind one entry: a relay for each attached client and, while there is none, a quiet session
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
    void stop();

signals:
    void finished(bool isClean);

private:
    void finish();
    void serve(Entry entry);
    void obey(control::Verb verb);
    Relay& addRelay(Pipeline pipeline);
    void removeRelay(const Relay* relay);
    void watch();
    void stopWatching();
    void stopWhenIdle();
    Report report() const;

    QString name_;
    Reporter reporter_;
    std::unique_ptr<Backend> backend_;
    std::list<Pipeline> pipelines_;
    std::unique_ptr<LocalListener> listener_;
    /// The quiet session, which is among the pipelines.
    Relay* watcher_ = nullptr;
    Timer heartbeat_;
    Timer retirement_;
    int clients_ = 0;
    qint64 droppedEarlier_ = 0;
    bool isStopping_ = false;
};

} // namespace bk
