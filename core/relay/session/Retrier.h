// Carries out what the failure table says for a call, with the pings that test a session and an overloaded server.
#pragma once

#include "relay/session/Dispatcher.h"

namespace bk {

class Retrier {
public:
    Retrier(Context& context, RequestQueue& queue, InFlight& inFlight, Connection& connection, Breaker& breaker,
            Dispatcher& dispatcher);

    void recover(Call& call, const Failure& reported);
    /// Gives the client the server's own error if there is one, and otherwise ours.
    void report(Call& call, const Failure& failure);
    void noteSuccess(const Call& call);

    /// Pings the server, and treats a failure as one of the connection.
    Ticket checkConnection();
    /// After an unsafe call was cut off, others wait until the server has answered a ping.
    bool holdsUnsafeCalls() const { return inFlight_.contains(safetyCheck_); }
    /// While the breaker is open, sends one ping at each backoff step and, if that is answered, one call as a trial.
    void probeOverload();

private:
    Failure interpret(const Call& call, Failure failure) const;
    bool deservesNewSession(const Failure& failure, int session) const;
    void interrupt(const Failure& failure);
    void retryFromBudget(Call& call, const Failure& failure);
    void checkSession(Call& call, const Failure& doubt);
    void overloadProbed(int session, const Outcome& outcome);
    void sendTrial();
    bool isCurrent(int session) const { return session == inFlight_.session() && connection_.is<Connection::Ready>(); }

    Context& context_;
    RequestQueue& queue_;
    InFlight& inFlight_;
    Connection& connection_;
    Breaker& breaker_;
    Dispatcher& dispatcher_;
    Ticket safetyCheck_ = noTicket;
    /// Until then, a 401 is not taken for a lost session.
    Instant believes401Until_;
    /// A new session has not cured the last 401, so the success of other calls says nothing about it.
    bool is401Lasting_ = false;
};

} // namespace bk
