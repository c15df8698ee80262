#include "transport/upstream/revisions/Subscription.h"

#include "base/protocol/Revision.h"

namespace bk {

Subscription::Subscription(Upstream& upstream, Duration retryInterval, RequestMaker makeRequest)
    : upstream_(upstream), makeRequest_(std::move(makeRequest)), policy_(Backoff(retryInterval)),
      timer_([this] { listen(); })
{
}

void Subscription::offer(const Json& capabilities)
{
    lists_.clear();
    for (const char* list : {"tools", "prompts", "resources"}) {
        if (capabilities[list]["listChanged"].isTrue())
            lists_.push_back({list + std::string("ListChanged"), "true"_json});
    }
}

void Subscription::start(Upstream::Listener& listener)
{
    listener_ = &listener;
    if (ticket_ == noTicket)
        listen();
}

void Subscription::renew()
{
    if (ticket_ != noTicket)
        listen();
}

void Subscription::change(Ticket ticket, const Message& request, Upstream::Listener& listener)
{
    listener_ = &listener;
    if (request.method() == Method::Subscribe)
        uris_.insert(request.param("uri").toString());
    else
        uris_.erase(request.param("uri").toString());
    changes_.emplace(ticket, request.id());
    listen();
}

void Subscription::reset()
{
    timer_.stop();
    if (ticket_ != noTicket)
        upstream_.abandon(std::exchange(ticket_, noTicket));
    lists_.clear();
    uris_.clear();
    settleChanges(Failure::notSent(ErrorCode::ConnectionRefused, "it went away"));
}

void Subscription::acknowledged(Ticket ticket)
{
    if (ticket == ticket_)
        settleChanges({});
}

bool Subscription::ended(Ticket ticket, const std::optional<Failure>& failure)
{
    if (ticket != ticket_)
        return false;
    ticket_ = noTicket;
    timer_.startIn(std::max(policy_.afterEnd(systemClock().now() - startedAt_), failure ? failure->retryAfter : 0ms));
    if (failure && failure->isOutage())
        listener_->lost(*failure);
    else if (failure && failure->concernsSession())
        listener_->lost(Failure::maybeRan(ErrorCode::SessionInDoubt, failure->detail));
    settleChanges(failure.value_or(Failure::refused(ErrorCode::Rejected, "it does not take this subscription")));
    return true;
}

/// A filter cannot be changed, so each change is a new request.
void Subscription::listen()
{
    timer_.stop();
    cancel();
    std::vector<Json> uris;
    std::ranges::transform(uris_, std::back_inserter(uris), &Json::string);
    std::vector<Json::Member> filter = lists_;
    if (!uris.empty())
        filter.push_back({"resourceSubscriptions", Json::array(uris)});
    if (filter.empty())
        return settleChanges({});
    const Outgoing request = Outgoing::of(makeRequest_(Json::object({{"notifications", Json::object(filter)}})));
    ticket_ = request.ticket;
    startedAt_ = systemClock().now();
    upstream_.send(request);
}

void Subscription::cancel()
{
    if (ticket_ == noTicket)
        return;
    upstream_.send(Outgoing::of(Message::cancellation(idFor(ticket_), "The subscription has changed.")));
    upstream_.abandon(std::exchange(ticket_, noTicket));
}

void Subscription::settleChanges(const std::optional<Failure>& failure)
{
    for (const auto& [ticket, id] : std::exchange(changes_, {}))
        failure ? listener_->failed(ticket, *failure) : listener_->replied(ticket, Message::reply(id, "{}"_json));
}

} // namespace bk
