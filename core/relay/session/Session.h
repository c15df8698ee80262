// One client's lasting session over upstream sessions that come and go. It does no I/O and owns no timer:
// messages, outcomes and time go in; messages and wake-up times come out.
//
// The link to the server is in one of these states:
//
//   Idle ──a message──▶ Opening ──handshake replayed──▶ Ready ──session lost, first crash──▶ Opening
//                        ▲   │                            │
//          wait or knock │   ▼ failure                    ▼ connection failed
//                        Backoff ◀────────────────────────┘
//                            │ --max-disconnected-time
//                            ▼
//                          Failed ──retry, or the next call──▶ Opening
//
// Every input runs to its end before the next one starts, and is followed by settle(), which moves the
// session toward what should be so. Each group of private functions below has a file of its own.
#pragma once

#include "base/ipc/Status.h"
#include "base/settings/Options.h"
#include "relay/session/Breaker.h"
#include "relay/session/Calls.h"
#include "relay/session/Listings.h"
#include "relay/session/Questions.h"
#include "relay/session/Reconnection.h"
#include "relay/session/Replay.h"
#include "relay/session/RootsWait.h"
#include "relay/session/StateLoss.h"
#include "relay/session/Verdict.h"

namespace bk {

/// Starts the id of each request that a session makes of its own accord.
inline constexpr std::string_view ownIdPrefix = "bk-";

struct SessionConfig {
    /// How errors name the server.
    QString server;
    /// What `login` calls it; empty for a relay that has no entry.
    QString entry;
    Duration retryInterval = defaultRetryInterval;
    Duration maxWait = 45s;
    /// For these three, 0 means no limit.
    Duration maxDisconnectedTime{};
    Duration requestTimeout{};
    Duration stepTimeout = 30s;
    /// Whether the model should hear that a server which had served calls was replaced.
    bool serverHoldsState = false;
    /// Whether a fresh catalogue answers until the first real call.
    bool isLazy = false;
    /// How long the upstream stays open unused; 0 means for ever.
    Duration idleStop{};
    Catalogue* catalogue = nullptr;
    bool isBehindWorker = false;
};

enum class Ending { Drained, TimedOut };

class Session : private Upstream::Listener {
public:
    /// A host may call the session from within these, but not destroy it.
    class Host {
    public:
        virtual ~Host() = default;
        virtual void toClient(const Message& message) = 0;
        /// Call tick() at this time, in place of any time asked for before.
        virtual void wakeAt(Instant time) = 0;
        virtual void healthChanged() = 0;
        /// A request is held while it waits in the buffer and has certainly not run.
        virtual void heldChanged(const Json& id, bool held) = 0;
        virtual void ended(Ending ending) = 0;
    };

    Session(Host& host, const Clock& clock, Upstream& upstream, Breaker& breaker, SessionConfig config,
            unsigned seed = Backoff::freshSeed());

    /// `waited` is how long the message has already waited elsewhere.
    void fromClient(const Message& message, Duration waited = 0ms);
    /// Connects with a handshake whose reply nobody awaits.
    void openWith(const Message& initialize);
    void tick();
    /// Pauses the upstream and the timeouts while the client does not read.
    void setPaused(bool paused);

    /// Skips the wait, also after giving up.
    void retry();
    /// The machine has woken or changed networks.
    void networkChanged();
    /// Pings the server, to notice an outage that no call would.
    void check();

    /// These three let the calls in flight finish, for 5 s at most, and hold new ones meanwhile.
    void restart(Upstream& upstream, const SessionConfig& config);
    void setEnabled(bool enabled);
    /// Ends, leaving the requests that have not run unanswered, for the client to send elsewhere.
    void handBack();

    /// From now on, nothing waits out a backoff.
    void hurry();
    /// Answers what has been received, in 5 s at most, and ends.
    void drain();
    /// Ends at once and in silence, for a client that has gone.
    void stop() { goal_ = Goal::Ended; }

    const Health& health() const { return health_; }
    int crashes() const { return reconnection_.crashes(); }
    bool hasCallsInFlight() const;
    Upstream& upstream() const { return *upstream_; }

private:
    enum class Link { Idle, Opening, Ready, Backoff, Failed };
    /// In rising precedence.
    enum class Goal { Run, Restart, HandBack, End, Ended };
    using Phase = Call::Phase;
    using Purpose = Call::Purpose;

    /// A server that takes longer than this counts as absent.
    static constexpr Duration slowness = 2s;

    // Session.cpp: the client's side, and settle().
    template <class Event>
    void handle(Event event);
    void runDeferred();
    void settle();
    void wakeBy(Instant time);
    void windDown(Goal goal);
    void finishWindingDown();
    void updateHealth();
    void admit(const Message& message, Duration waited);
    void beginHandshake(const Message& initialize);
    void cancel(const Message& cancellation);
    void withdrawQuestions();
    Json ownId();

    // SessionLink.cpp: the states in the diagram above.
    void opened() override;
    void lost(const Failure& failure) override;
    void connect();
    void beginSteps();
    void nextStep();
    void stepReplied(const Call& step, const Message& reply);
    void stepFailed(const Call& step, const Failure& failure);
    void becomeReady();
    void interrupt(const Failure& failure);
    void backOff();
    void giveUp(const QString& reason);
    void leaveReady(Link link);
    void endUpstreamSession();
    void closeUpstream(Link link);
    void settleLink();
    bool isLinkUp() const { return link_ == Link::Ready && (goal_ == Goal::Run || goal_ == Goal::End); }
    bool canSend() const { return isLinkUp() && !breaker_.isOpen(); }
    bool isDown() const
    {
        return reconnection_.isInOutage() || link_ == Link::Failed || breaker_.isOpen() || !enabled_;
    }
    QString reason() const { return breaker_.isOpen() && !reconnection_.isInOutage() ? breaker_.reason() : lastError_; }

    // SessionCalls.cpp: calls on their way.
    void replied(Ticket ticket, const Message& reply) override;
    void accepted(Ticket ticket) override;
    void received(const Message& message, Ticket origin) override;
    void send(Call& call);
    Call& sendOwn(Purpose purpose, const Message& message);
    Call& sendPing(Purpose purpose);
    void deliver(const Call& call, const Message& reply);
    void refuse(Ticket ticket, const Verdict& verdict);
    void withdraw(Call& call, const Message& cancellation);
    void renewTimeout(Call& call);
    void renewTimeouts();
    void resumeAfter(const Questions::Closed& question);
    bool isSafe(const Message& message) const;

    // SessionRecovery.cpp: calls that have failed.
    void failed(Ticket ticket, const Failure& failure) override;
    void conclude(Ticket ticket, const Failure& failure);
    void recover(Call& call, const Failure& failure);
    void retryFromBudget(Call& call, const Failure& failure);
    void checked(const Call& check, const std::optional<Failure>& failure);
    void report(Call& call, const Failure& failure);
    void settleBreaker();
    void sendTrial();

    // SessionBuffer.cpp: calls that wait.
    void dispatch(Call& call);
    void hold(Call& call);
    void release(Call& call);
    void rest(Call& call, Duration delay);
    void expire(Call& call);
    bool mustWait(const Call& call);
    void flush();
    void trim();
    void refuseWaiting(const Verdict& verdict);

    // SessionSignIn.cpp: calls that wait for the user.
    void signInEnded(const Result<>& outcome) override;
    void noteNeedsLogin(const Failure& failure);
    void linkNeedsLogin(const Failure& failure);
    void awaitSignIn(Call& call);
    void signInFor(const Call& call);
    void noteAccess();
    Verdict signInVerdict() const { return Verdict::needsLogin(lastError_, config_.entry); }

    // SessionStandIn.cpp: doing without the server.
    bool standIn(Call& call);
    void relist();
    bool isDozing() const;
    bool answerDozing(const Message& message);
    void stopWhenIdle();

    Host& host_;
    const Clock& clock_;
    Upstream* upstream_;
    Breaker& breaker_;
    SessionConfig config_;
    Reconnection reconnection_;
    std::string idPrefix_;
    quint64 lastOwnId_ = 0;

    Calls calls_;
    Replay replay_;
    Listings listings_;
    Questions questions_;
    StateLoss stateLoss_;
    RootsWait roots_;
    Ticket rootsAnswer_ = noTicket;
    /// The ping that unsafe calls wait for after one has been cut off.
    Ticket safetyProbe_ = noTicket;

    Link link_ = Link::Idle;
    /// Counts upstream sessions, to tell an old one's outcomes from the current one's.
    quint64 epoch_ = 0;
    /// The last one that the server was found to have lost.
    quint64 lostEpoch_ = 0;
    std::deque<Message> steps_;
    Ticket step_ = noTicket;
    /// The client's `initialize`, while it awaits its reply.
    Ticket handshake_ = noTicket;
    bool isOpen_ = false;
    bool isEstablished_ = false;
    bool needsLogin_ = false;
    /// The link is being opened with the token of a sign-in that it waited for.
    bool hasJustSignedIn_ = false;
    Instant unreadySince_;
    Instant relistAt_ = never;
    Instant idleSince_ = never;
    bool hasStoppedIdle_ = false;
    QString lastError_;
    qint64 dropped_ = 0;
    /// The client has asked for revision 2026-07-28, at which some older servers exit.
    bool wasProbed_ = false;
    /// Since the link was last ready, the client has had an answer from the catalogue, or an empty handshake.
    bool hasStoodIn_ = false;
    bool hasPlaceholder_ = false;

    bool enabled_ = true;
    bool paused_ = false;
    bool hurried_ = false;
    Goal goal_ = Goal::Run;
    Instant goalDeadline_ = never;
    std::optional<std::pair<Upstream*, SessionConfig>> successor_;

    Health health_;
    Instant now_;
    Instant wakeAt_ = never;
    bool busy_ = false;
    std::deque<std::function<void()>> deferred_;
    /// Ends the connection to the breaker with this session.
    QObject context_;
};

template <class Event>
void Session::handle(Event event)
{
    if (goal_ == Goal::Ended)
        return;
    if (busy_) {
        deferred_.emplace_back(std::move(event));
        return;
    }
    busy_ = true;
    now_ = clock_.now();
    event();
    runDeferred();
    busy_ = false;
}

} // namespace bk
