// The one pipeline that every command assembles: a client's lines, the guard, the Session, an upstream.
#pragma once

#include "base/platform/Timer.h"
#include "base/protocol/LineStream.h"
#include "manage/worker/Recorder.h"
#include "relay/Intake.h"
#include "relay/filters/pager/Guard.h"
#include "relay/session/Session.h"

namespace bk {

struct RelayConfig {
    SessionConfig session;
    GuardConfig guard;
    /// False where nobody would read the record, or a worker keeps it.
    bool records = false;
};

/// Destroy it from the event loop, not from within one of its signals.
class Relay : public QObject, private Session::Host {
    Q_OBJECT
public:
    /// Who is at the other end of the client's stream.
    enum class Peer { Client, Connect, Nobody };

    /// The upstream and the breaker must outlive the relay.
    Relay(Peer peer, std::unique_ptr<Stream> client, Upstream& upstream, Breaker& breaker, const RelayConfig& config);

    Session& session() { return session_; }
    Activity takeActivity() { return recorder_.take(); }
    /// Moves to this upstream once the calls in flight have finished.
    void restart(Upstream& upstream, const RelayConfig& config);
    /// Skips the wait of a session that is reconnecting, and leaves any other alone.
    void reconnectNow();
    /// Drains, and counts a drain that times out as a failure.
    void terminate();
    /// Ends without waiting for any reply.
    void abort(bool isClean = true);

signals:
    /// Before the request is passed on.
    void requestArrived();
    void healthUpdated();
    /// Once, until takeActivity() is called.
    void activityRecorded();
    /// The upstream is closed and the client has all its output.
    void finished(bool isClean);

private:
    void toClient(const Message& message) override;
    void wakeAt(Instant time) override;
    void healthChanged() override;
    void heldChanged(const Json& id, bool held) override;
    void ended(Ending ending) override;

    void toSession(const Message& message);
    void onLine(const Line& line);
    void finishOnceFlushed();

    Peer peer_;
    QString server_;
    std::unique_ptr<LineStream> client_;
    Intake intake_;
    Guard guard_;
    Recorder recorder_{[this] { emit activityRecorded(); }};
    bool records_;
    Session session_;
    Timer timer_;
    Timer flushTimer_;
    Duration waited_{};
    Health logged_;
    qint64 flushedBytes_ = -1;
    bool isGreeted_ = false;
    bool isTerminated_ = false;
    bool isEnding_ = false;
    bool isClean_ = true;
    bool isUpstreamClosed_ = false;
};

} // namespace bk
