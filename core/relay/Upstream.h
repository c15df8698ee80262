// What a Session needs of a transport.
#pragma once

#include "relay/Failure.h"

namespace bk {

/// Names one message on its way upstream. Tickets rise in the order in which messages came.
using Ticket = quint64;
inline constexpr Ticket noTicket = 0;

/// For a transport that gives requests ids of its own.
inline Json idFor(Ticket ticket)
{
    return Json::number(static_cast<qint64>(ticket));
}

/// Every send() ends in exactly one of replied(), accepted() and failed(), unless it is abandoned first.
/// A transport may call its listener from within any of its own functions.
class Upstream {
public:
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
    /// `waited` is how long ago the message was first received.
    virtual void send(Ticket ticket, const Message& message, bool isSafe, Duration waited) = 0;
    virtual void abandon(Ticket ticket) = 0;
    /// Ends the upstream session and abandons every message. `done` runs once nothing is left to wait for.
    virtual void close(std::function<void()> done) = 0;
    /// While paused, nothing more is read from the server.
    virtual void setPaused(bool paused) = 0;

    /// The reply to a request that does not need the server, and so need not wait for it. A handshake that was
    /// answered here still comes through send(), as a step of each upstream session.
    virtual std::optional<Message> ownReplyTo(const Message& /*request*/) const { return {}; }
    /// Whether running a request twice does no harm, when the upstream knows that better than the lists do.
    virtual std::optional<bool> mayRepeat(const Message& /*request*/) const { return {}; }
    /// The handshake is complete, or the session has survived an outage.
    virtual void established() {}
    /// Whether the upstream session may have outlived a failed connection.
    virtual bool mayResume() const { return false; }
    /// The machine has slept or changed networks, so idle connections may be dead.
    virtual void refreshConnections() {}
    /// Asks the user to sign in, after a failure with NeedsLogin. Ends in signInEnded().
    virtual void signIn() {}
    /// The user may have signed in or out elsewhere.
    virtual void reloadCredentials() {}
    /// The client is leaving, so nothing should wait out a backoff any more.
    virtual void hurry() {}
    /// The server's process, when it is our child.
    virtual std::optional<qint64> pid() const { return {}; }
};

} // namespace bk
