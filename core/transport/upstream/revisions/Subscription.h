// The one `subscriptions/listen` that stands in for an older client's event stream and resource subscriptions.
#pragma once

#include "base/platform/Backoff.h"
#include "base/platform/Timer.h"
#include "relay/Upstream.h"

#include <map>
#include <set>

namespace bk {

class Subscription {
public:
    /// Makes the request from its params.
    using RequestMaker = std::function<Message(const Json&)>;

    Subscription(Upstream& upstream, Duration retryInterval, RequestMaker makeRequest);

    /// Notes which lists the server says may change.
    void offer(const Json& capabilities);
    /// Listens, unless it does already.
    void start(Upstream::Listener& listener);
    /// Listens on a new stream, if it listens at all.
    void renew();
    /// Takes a `resources/subscribe` or `unsubscribe`, and answers it once the server has acknowledged the change.
    void change(Ticket ticket, const Message& request, Upstream::Listener& listener);
    void abandon(Ticket ticket) { changes_.erase(ticket); }
    /// Forgets everything, for a new upstream session.
    void reset();

    void acknowledged(Ticket ticket);
    /// Returns whether the ticket was this subscription's.
    bool ended(Ticket ticket, const std::optional<Failure>& failure);

private:
    void listen();
    void cancel();
    void settleChanges(const std::optional<Failure>& failure);

    Upstream& upstream_;
    RequestMaker makeRequest_;
    Upstream::Listener* listener_ = nullptr;
    std::vector<Json::Member> lists_;
    std::set<std::string> uris_;
    std::map<Ticket, Json> changes_;
    Ticket ticket_ = noTicket;
    ReopenPolicy policy_;
    Timer timer_;
    Instant startedAt_;
};

} // namespace bk
