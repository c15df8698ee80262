// What a Session needs of a transport to a server.
#pragma once

#include "relay/Failure.h"
#include "relay/Ticket.h"

namespace bk {

/// A message on its way to the server.
struct Outgoing {
    /// Takes a new ticket, and makes it the id if the message is a request.
    static Outgoing of(const Message& message, bool isSafe = true)
    {
        const Ticket ticket = nextTicket();
        return {ticket, message.isRequest() ? message.withId(idFor(ticket)) : message, isSafe};
    }

    Ticket ticket = noTicket;
    Message message;
    /// Running it twice does no harm.
    bool isSafe = true;
    /// No client waits for it.
    bool isBackground = false;
    /// How long ago it was first received.
    Duration waited{};
};

/// What only some transports act on.
enum class Hint {
    /// The handshake is complete, or the session has survived an outage.
    Established,
    /// The machine has slept or changed networks, so idle connections may be dead.
    NetworkChanged,
    /// The user may have signed in or out elsewhere.
    CredentialsChanged,
    /// A client waits for the user to sign in. This ends in Listener::signInEnded().
    SignInWanted,
    /// The client is leaving, so nothing should wait out a backoff any more.
    ClientLeaving,
};

/// Every send() ends in exactly one of replied(), accepted() and failed(), unless it is abandoned first. A request's
/// cancellation is sent before it is abandoned.
class Upstream {
public:
    /// A transport may call these from within its own functions. The Session queues such calls until those return.
    class Listener {
    public:
        virtual ~Listener() = default;
        virtual void opened() = 0;
        virtual void replied(Ticket ticket, const Message& reply) = 0;
        /// A notification or an answer has been delivered.
        virtual void accepted(Ticket ticket) = 0;
        virtual void failed(Ticket ticket, const Failure& failure) = 0;
        /// The server's own request or notification, and the call on whose stream it came, if any.
        virtual void received(const Message& message, Ticket origin) = 0;
        /// The connection as a whole has failed. This comes before the failures of the messages that it carried.
        virtual void lost(const Failure& failure) = 0;
        /// A sign-in has ended, whoever asked for it.
        virtual void signInEnded(const Result<>& /*outcome*/) {}
    };

    virtual ~Upstream() = default;

    /// Leaves the current upstream session and prepares a new one. Ends in opened() or lost().
    virtual void open(Listener& listener) = 0;
    virtual void send(const Outgoing& outgoing) = 0;
    virtual void abandon(Ticket ticket) = 0;
    /// Ends the upstream session and abandons every message. `done` runs once nothing is left to wait for.
    virtual void close(std::function<void()> done) = 0;
    /// While paused, nothing more is read from the server.
    virtual void setPaused(bool paused) = 0;

    virtual void hint(Hint /*hint*/) {}
    /// Whether the upstream session may have outlived a failed connection.
    virtual bool mayResume() const { return false; }
    /// The server's process, when it is our child.
    virtual std::optional<qint64> pid() const { return {}; }
};

} // namespace bk
