// The one pipeline that every command assembles: a downstream, the chain of filters, the Session, an upstream.
#pragma once

#include "base/ipc/Activity.h"
#include "relay/Downstream.h"
#include "relay/session/Session.h"

namespace bk {

class ResultStore;

/// What a relay is made of. The breaker must outlive it.
struct RelayParts {
    std::unique_ptr<Downstream> downstream;
    std::shared_ptr<Upstream> upstream;
    Policy policy;
    const Clock& clock;
    Breaker& breaker;
    std::shared_ptr<ResultStore> results;
    /// Makes a filter that answers some requests in the upstream's place, as an adapter's manifest does.
    std::function<std::unique_ptr<Filter>(Context&)> makeUpstreamFilter;
    unsigned seed = Backoff::freshSeed();
};

/// It does no I/O and owns no timer. Destroy it from the event loop, not from within one of its signals.
class Relay : public QObject, private Downstream::Listener, private Session::Host {
    Q_OBJECT
public:
    explicit Relay(RelayParts parts);
    ~Relay() override;

    /// Call this once the signals are connected.
    void start();
    void tick();
    /// Applies at once, and restarts nothing.
    void setPolicy(Policy policy);
    const Policy& policy() const { return context_.policy; }
    Session& session() const { return *session_; }
    /// What has happened since the last time.
    Activity takeActivity();

    /// Skips the wait of a session that is reconnecting, and leaves any other alone.
    void reconnectNow();
    /// Answers what has been received, and counts running out of time for that as a failure.
    void terminate();
    /// Ends without waiting for any reply.
    void abort(bool isClean = true);

signals:
    /// Call tick() at this time, in place of any time asked for before.
    void tickWanted(bk::Instant time);
    /// Before the request is passed on.
    void requestArrived();
    void healthChanged();
    /// Once, until takeActivity() is called.
    void activityRecorded();
    /// The upstream is closed and the client has all its output.
    void finished(bool isClean);

private:
    void requested(Request request) override;
    void notified(const Message& message) override;
    void leaving() override { session_->noteClientLeaving(); }
    void inputEnded() override;
    void disconnected() override { abort(); }
    void congestionChanged(bool isCongested) override { session_->setPaused(isCongested); }

    void serverStateChanged(const ServerState& state) override;
    void healthUpdated() override { emit healthChanged(); }
    void sessionFinished(bool wasCutShort) override;
    void upstreamClosed() override { closeSide(); }

    template <class Type, class... Arguments>
    Type& add(Arguments&&... arguments);
    void append(std::unique_ptr<Filter> filter);
    Activity& unreportedActivity();
    void closeSide();

    Context context_;
    std::unique_ptr<Downstream> downstream_;
    std::optional<Activity> activity_;
    /// From the client's side to the server's.
    std::vector<std::unique_ptr<Filter>> chain_;
    Session* session_ = nullptr;
    int openSides_ = 2;
    bool isTerminated_ = false;
    bool isClean_ = true;
};

} // namespace bk
