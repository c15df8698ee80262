// The connection to the server: opening it, replaying the client's handshake, backing off and giving up.
//
//   Idle ──a request──▶ Pending ──▶ Opening ──handshake replayed──▶ Ready
//                        ▲  ▲          │ failure                      │
//                        │  │          ▼                              │
//                        │  └─wait── Backoff ◀──connection failed─────┤
//                        │             │ --max-disconnected-time      │
//                        │             ▼                              │
//                        ├──retry─── Failed                           │
//                        └───────────────session lost, first crash────┘
//
// A restart leads from any state through Closing to Idle or Pending.
#pragma once

#include "relay/session/InFlight.h"
#include "relay/session/Reconnection.h"
#include "relay/session/Replay.h"

#include <deque>
#include <variant>

namespace bk {

class Connection {
public:
    struct Idle {
        /// By --idle-stop.
        bool wasStopped;
    };
    /// It is opened as soon as the session allows that.
    struct Pending {
        bool followsSignIn;
    };
    struct Opening {
        bool followsSignIn = false;
        std::deque<Message> steps;
        Ticket step = noTicket;
    };
    struct Ready {};
    struct Backoff {};
    struct Failed {};
    /// The old server must have ended before the next one starts.
    struct Closing {
        /// What follows, when the server was not in use.
        std::optional<Idle> staysIdle;
    };

    class Listener {
    public:
        virtual ~Listener() = default;
        /// Whether a client waits for the outcome of its handshake.
        virtual bool awaitsHandshake() = 0;
        virtual void handshakeEnded(const Outcome& outcome) = 0;
        virtual void sessionBegan() = 0;
        virtual void sessionEnded() = 0;
        virtual void becameReady(bool isNewSession) = 0;
        /// The requests that wait would fail in the same way.
        virtual void refused(const Failure& failure) = 0;
        virtual void needsSignIn() = 0;
    };

    Connection(Context& context, InFlight& inFlight, Listener& listener, unsigned seed);

    template <class State>
    bool is() const
    {
        return std::holds_alternative<State>(state_);
    }
    bool isConnecting() const { return is<Pending>() || is<Opening>() || is<Backoff>(); }
    /// Whether --lazy or --idle-stop keep the server stopped until a call needs it.
    bool isStopped() const;
    /// Whether there is an upstream session, which may not have had its handshake yet.
    bool hasSession() const { return stage_ != Stage::None; }
    /// Whether a server has said that it no longer knows this upstream session.
    bool wasLost(int session) const { return session == lostSession_; }
    Instant unreadySince() const { return unreadySince_; }
    Replay& replay() { return replay_; }
    const Reconnection& reconnection() const { return reconnection_; }

    /// Why it is not ready or, while it is, why a call needs a sign-in.
    const Error& error() const { return error_; }
    void setError(Error error) { error_ = std::move(error); }
    bool needsSignIn() const { return error_.code == ErrorCode::NeedsLogin; }

    /// Has it opened anew.
    void reopen(Pending pending = {false});
    void shakeHands(const Message& initialize);
    /// Some older servers exit on `server/discover`. That is an answer, not a crash.
    void expectExit(bool isExpected) { isExitExpected_ = isExpected; }
    void skipWait();
    void setRetryInterval(Duration interval) { reconnection_.setInterval(interval); }

    /// Opens, retries or gives up when that is due. `isAwaited` says whether a request waits.
    void update(Upstream::Listener& events, bool isAwaited);
    void opened();
    void interrupt(const Failure& failure);

    void stopIdle();
    /// Call finishRestart() once `closed` has run.
    void beginRestart(std::function<void()> closed);
    void finishRestart();
    void close(std::function<void()> done);

private:
    using State = std::variant<Idle, Pending, Opening, Ready, Backoff, Failed, Closing>;
    enum class Stage { None, Open, Established };

    void enter(State state);
    void open(Upstream::Listener& events);
    void beginSteps();
    void nextStep();
    void stepEnded(Method method, const Outcome& outcome);
    void stepFailed(Method method, const Failure& failure);
    void becomeReady();
    /// Returns whether the upstream session was established until now.
    bool distrustSession();
    void endSession();
    void giveUp(const Error& error);
    void closeInto(State state, std::function<void()> done = {});

    Context& context_;
    InFlight& inFlight_;
    Listener& listener_;
    State state_;
    Stage stage_ = Stage::None;
    Replay replay_;
    Reconnection reconnection_;
    Error error_;
    Instant unreadySince_;
    int lostSession_ = -1;
    bool isExitExpected_ = false;
};

} // namespace bk
