// Sends the client's messages in the order they came, and keeps them in the buffer while they cannot go.
#pragma once

#include "relay/session/Breaker.h"
#include "relay/session/Connection.h"
#include "relay/session/ErrorText.h"
#include "relay/session/RequestQueue.h"

namespace bk {

class Dispatcher {
public:
    class Listener {
    public:
        virtual ~Listener() = default;
        /// Whether a call must stay in the buffer although the connection is ready.
        virtual bool mustWait(const Call& call) = 0;
        virtual void callEnded(Call& call, const Outcome& outcome) = 0;
    };

    Dispatcher(Context& context, RequestQueue& queue, InFlight& inFlight, Connection& connection, Breaker& breaker,
               Listener& listener);

    bool canSend() const { return connection_.is<Connection::Ready>() && !breaker_.isOpen(); }
    bool mustWait(const Call& call) const { return listener_.mustWait(call); }
    /// Why calls wait.
    Error reason() const;
    ErrorText signInError() const { return ErrorText::needsLogin(connection_.error(), context_.policy.entry); }
    qint64 dropped() const { return dropped_; }

    /// Sends the call, or buffers it.
    void dispatch(Call& call);
    void buffer(Call& call);
    /// Sends a buffered call, unless it is overdue.
    void release(Call& call);
    void delay(Call& call, Duration duration);
    /// Lets a call wait by itself until the user has signed in, while the others go on.
    void awaitSignIn(Call& call);
    /// Opens a browser, but only for a call that someone waits for.
    void askForSignIn(const Call& call);

    void answer(Call& call, const Message& reply);
    void fail(Call& call, const ErrorText& error);
    /// The same for a call that was turned away because too much waits.
    void drop(Call& call, const ErrorText& error);
    void failBuffered(const ErrorText& error);
    void cancel(Call& call, const Message& notification);

    /// Sends what may go now, and drops what the buffer cannot hold.
    void flush();
    /// Ends the waits that are over.
    void expire();

    /// While the client does not read, nothing leaves the buffer: a worker could not tell `connect` that it has.
    bool isPaused = false;
    /// The client is leaving, so nothing waits out a backoff or a sign-in.
    bool isClientLeaving = false;

private:
    void send(Call& call);
    void trim();
    Instant deadlineOf(const Call& call) const;
    ErrorText waitError() const;

    Context& context_;
    RequestQueue& queue_;
    InFlight& inFlight_;
    Connection& connection_;
    Breaker& breaker_;
    Listener& listener_;
    qint64 dropped_ = 0;
};

} // namespace bk
