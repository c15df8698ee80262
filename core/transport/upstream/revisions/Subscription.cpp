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
    settleChanges(Failure{Cause::Refused, "it went away"});
}

bool Subscription::acknowledged(const Message& notification)
{
    // Our ids are strings. A number is that of a stateless client which shares the server.
    const Json id = notification.param("_meta")[revision::subscriptionKey];
    if (notification.method() != Method::Acknowledged || id.toNumber())
        return false;
    if (id == id_)
        settleChanges({});
    return true;
}

bool Subscription::ended(Ticket ticket, const std::optional<Failure>& failure)
{
    if (ticket != ticket_)
        return ticket > firstOwnTicket;
    ticket_ = noTicket;
    timer_.startIn(std::max(policy_.afterEnd(systemClock().now() - startedAt_), failure ? failure->retryAfter : 0ms));
    const Cause cause = failure ? failure->cause : Cause::Rejected;
    if (cause == Cause::Refused || cause == Cause::Unreachable)
        listener_->lost(*failure);
    else if (cause == Cause::SessionLost || cause == Cause::SessionInDoubt)
        listener_->lost({Cause::SessionInDoubt, failure->detail});
    settleChanges(failure.value_or(Failure{Cause::Rejected, "it does not take this subscription", 400}));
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
    const Message request = makeRequest_(Json::object({{"notifications", Json::object(filter)}}));
    id_ = request.id();
    startedAt_ = systemClock().now();
    upstream_.send(ticket_ = ++lastTicket_, request, true, 0ms);
}

void Subscription::cancel()
{
    if (ticket_ == noTicket)
        return;
    upstream_.abandon(std::exchange(ticket_, noTicket));
    upstream_.send(++lastTicket_, Message::cancellation(id_, "The subscription has changed."), true, 0ms);
}

void Subscription::settleChanges(const std::optional<Failure>& failure)
{
    for (const auto& [ticket, id] : std::exchange(changes_, {}))
        failure ? listener_->failed(ticket, *failure) : listener_->replied(ticket, Message::reply(id, "{}"_json));
}

} // namespace bk
