// The last link of a relay's chain: one client's lasting session over upstream sessions that come and go.
// It does no I/O and owns no timer. It hands each event to the part that it concerns, and then settle() moves
// the whole toward what should be so.
#pragma once

#include "base/ipc/Status.h"
#include "relay/Filter.h"
#include "relay/session/EventQueue.h"
#include "relay/session/Questions.h"
#include "relay/session/Retrier.h"
#include "relay/session/RootsWait.h"
#include "relay/session/SignInWait.h"
#include "relay/session/StallWatch.h"
#include "relay/session/Tasks.h"
#include "relay/session/WindDown.h"

namespace bk {

class Session final : public Filter,
                      private Upstream::Listener,
                      private Connection::Listener,
                      private Dispatcher::Listener {
public:
    /// A host may call the session from within these, but not destroy it.
    class Host {
    public:
        virtual ~Host() = default;
        virtual void serverStateChanged(const ServerState& state) = 0;
        virtual void healthUpdated() = 0;
        /// It has given its last reply. `wasCutShort` says that calls were still running.
        virtual void sessionFinished(bool wasCutShort) = 0;
        virtual void upstreamClosed() = 0;
    };

    Session(Context& context, Host& host, std::shared_ptr<Upstream> upstream, Breaker& breaker, unsigned seed);

    void onRequest(Request request) override;
    void onClientMessage(const Message& message) override;
    void onPolicyChange(const Policy& before) override;
    void onTick() override;

    /// Pauses the upstream and the timeouts while the client does not read.
    void setPaused(bool paused);
    /// Skips the wait, also after giving up.
    void retryNow();
    /// The machine has woken or changed networks.
    void networkChanged();
    /// Pings the server, to notice an outage that no call would.
    void checkConnection();
    /// From now on, nothing waits out a backoff.
    void noteClientLeaving();

    /// Without a successor, the same upstream is opened anew.
    void restart(Patience patience, std::shared_ptr<Upstream> successor = {});
    void setEnabled(bool enabled);
    void end(WindDown::Goal goal, Patience patience = Patience::WaitForCalls);

    const Health& health() const { return health_; }
    int crashes() const { return connection_.reconnection().crashes(); }
    std::optional<qint64> pid() const { return inFlight_.upstream().pid(); }
    /// Tasks count too.
    bool hasCallsInFlight() const;

private:
    void opened() override;
    void replied(Ticket ticket, const Message& reply) override;
    void accepted(Ticket ticket) override;
    void failed(Ticket ticket, const Failure& failure) override;
    void received(const Message& message, Ticket origin) override;
    void lost(const Failure& failure) override;
    void signInEnded(const Result<>& outcome) override;

    bool awaitsHandshake() override;
    void handshakeEnded(const Outcome& outcome) override;
    void sessionBegan() override { roots_.beginSession(); }
    void sessionEnded() override;
    void becameReady(bool isNewSession) override;
    void refused(const Failure& failure) override { dispatcher_.failBuffered(ErrorText::failed(failure)); }
    void needsSignIn() override { signIn_.askForBufferedCalls(); }

    bool mustWait(const Call& call) override;
    void callEnded(Call& call, const Outcome& outcome) override;

    void admit(Request request);
    std::optional<Message> forClient(const Message& message, Ticket origin);

    void settle();
    void failHopeless();
    void finishWindingDown();
    void finishRestart();
    void stopWhenIdle();
    void publishState();
    void updateHealth();

    Host& host_;
    Breaker& breaker_;
    EventQueue events_{[this] { settle(); }};
    /// Requests whose events are in the queue.
    std::deque<Request> arrivals_;
    RequestQueue queue_;
    InFlight inFlight_;
    Connection connection_;
    Dispatcher dispatcher_;
    Retrier retrier_;
    Questions questions_{inFlight_};
    SignInWait signIn_{context(), queue_, connection_, dispatcher_};
    RootsWait roots_{context()};
    StallWatch stall_{context(), inFlight_};
    Tasks tasks_{context(), inFlight_};
    WindDown windDown_{context()};

    std::shared_ptr<Upstream> successor_;
    bool isEnabled_ = true;
    /// The client's `initialize` while it awaits its reply, and its answer to `roots/list`.
    Call::Number handshake_ = 0;
    Call::Number rootsAnswer_ = 0;
    Instant idleSince_ = never;
    ServerState state_;
    ServerState publishedState_;
    Health health_;
    /// Ends the connection to the breaker with this session.
    QObject breakerWatch_;
};

} // namespace bk
