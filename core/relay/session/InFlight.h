// The id map: every message that is with the server now, by the ticket that it has there, with its timeout and the
// function that takes its outcome.
#pragma once

#include "relay/Context.h"
#include "relay/Upstream.h"

#include <map>

namespace bk {

class InFlight {
public:
    using Handler = std::function<void(const Outcome&)>;

    InFlight(Context& context, std::shared_ptr<Upstream> upstream) : context_(context), upstream_(std::move(upstream))
    {
    }

    Upstream& upstream() const { return *upstream_; }
    void setUpstream(std::shared_ptr<Upstream> upstream);

    /// Counts upstream sessions, to tell an old one's outcomes from the current one's.
    int session() const { return session_; }
    void endSession() { ++session_; }
    bool isOfEarlierSession(Ticket ticket) const { return contains(ticket) && items_.at(ticket).session != session_; }

    /// A timeout of 0 means none.
    Ticket send(const Outgoing& outgoing, Duration timeout, Handler handler = {});
    /// For a message of our own.
    Ticket send(const Message& message, Duration timeout, Handler handler = {});
    Ticket ping(Handler handler);
    bool contains(Ticket ticket) const { return items_.contains(ticket); }

    void finish(Ticket ticket, const Outcome& outcome);
    /// Forgets the message, and sends `cancellation` under its ticket unless that is empty. Its handler does not run.
    void cancel(Ticket ticket, const Message& cancellation = {});
    /// Ends every message that has a handler with this failure.
    void failAll(const Failure& failure, const Message& cancellation = {});
    /// Forgets what is left once the upstream has been closed.
    void clear() { items_.clear(); }

    /// Each starts a timeout over.
    void renew(Ticket ticket);
    void renewAll();
    /// Fails what is overdue. The timeout of a message that `isExcused` stops until it is renewed.
    void expire(const std::function<bool(Ticket)>& isExcused);

private:
    struct Item {
        Handler handler;
        Duration timeout;
        int session;
        bool isCancellable;
        Instant due = never;
    };

    void fail(Ticket ticket, const Failure& failure, const Message& cancellation);
    void startTimeout(Item& item);

    Context& context_;
    std::shared_ptr<Upstream> upstream_;
    /// Kept for a while, because it may still be inside the call that reported its end.
    std::shared_ptr<Upstream> previous_;
    std::map<Ticket, Item> items_;
    int session_ = 0;
};

} // namespace bk
