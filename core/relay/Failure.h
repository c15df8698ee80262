// What can go wrong with a message or a connection, and the one table that says what to do about it.
#pragma once

#include "base/platform/Time.h"
#include "base/protocol/Message.h"

namespace bk {

enum class Cause {
    /// Nobody listens, or the process was already dead. The server is probably restarting.
    Refused,
    /// DNS, TLS, a connect timeout.
    Unreachable,
    /// 429, or a proxy's own refusal.
    Overloaded,
    /// 404 on a session.
    SessionLost,
    /// 400, or an error that mentions the session: only a ping can tell whether the session is lost.
    SessionInDoubt,
    /// 401, or 403 for want of a scope, that a sign-in may cure.
    NeedsLogin,
    /// 401 or 403, with no way left to get better credentials.
    Unauthorized,
    /// A cut connection, 408, 502 to 504, 520 to 530, or a reply stream that ended early.
    OutcomeUnknown,
    /// The process ended after it had read the message.
    Crashed,
    TimedOut,
    /// Any other status, or a body that is not the reply.
    Rejected,
    /// No retry can help until the user changes something.
    Misconfigured,
};

struct Failure {
    Cause cause = Cause::Rejected;
    /// What happened, as a phrase that can follow a colon. It holds no secret.
    QString detail;
    /// The HTTP status; 0 when there was none.
    int status = 0;
    Duration retryAfter{};
    /// The JSON-RPC error that the server sent with it.
    std::optional<Message> reply;
    /// Its WWW-Authenticate header.
    QByteArray challenge;
    /// Whether the response proves that the request has not run.
    bool isRefusal = false;

    bool mayHaveRun() const;
    /// Whether the server said the same thing both times.
    bool resembles(const Failure& other) const;
};

enum class Recovery { Buffer, RetryFromBudget, HandshakeAndResend, CheckSession, SignInAndResend, Reissue, Report };

/// What the table needs to know about a message that failed.
struct History {
    /// Running it twice does no harm.
    bool isSafe = false;
    bool isEndless = false;
    /// These count the failure at hand.
    int lostSessions = 0;
    int unknownOutcomes = 0;
    int crashes = 0;
    int signIns = 0;
};

Recovery recoveryFor(Cause cause, const History& history);

} // namespace bk
