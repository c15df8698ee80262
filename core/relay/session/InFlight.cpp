#include "relay/session/InFlight.h"

#include <ranges>

namespace bk {

void InFlight::setUpstream(std::shared_ptr<Upstream> upstream)
{
    previous_ = std::exchange(upstream_, std::move(upstream));
}

Ticket InFlight::send(const Outgoing& outgoing, Duration timeout, Handler handler)
{
    const Method method = outgoing.message.method();
    const bool isCancellable = outgoing.message.isRequest() && method != Method::Initialize && method != Method::Ping;
    const auto item =
        items_.emplace_hint(items_.end(), outgoing.ticket, Item{std::move(handler), timeout, session_, isCancellable});
    startTimeout(item->second);
    upstream_->send(outgoing);
    return outgoing.ticket;
}

Ticket InFlight::send(const Message& message, Duration timeout, Handler handler)
{
    return send(Outgoing::of(message), timeout, std::move(handler));
}

Ticket InFlight::ping(Handler handler)
{
    constexpr Duration pingTimeout = 10s;
    return send(Message::request("0"_json, Method::Ping), pingTimeout, std::move(handler));
}

void InFlight::finish(Ticket ticket, const Outcome& outcome)
{
    if (const auto item = items_.extract(ticket); item && item.mapped().handler)
        item.mapped().handler(outcome);
}

void InFlight::cancel(Ticket ticket, const Message& cancellation)
{
    const auto item = items_.extract(ticket);
    if (!item)
        return;
    if (cancellation.json() && item.mapped().isCancellable && item.mapped().session == session_)
        send(cancellation.withParam("requestId", idFor(ticket)), context_.policy.handshakeTimeout);
    upstream_->abandon(ticket);
}

void InFlight::failAll(const Failure& failure, const Message& cancellation)
{
    for (const Ticket ticket : std::ranges::to<std::vector>(std::views::keys(items_))) {
        if (const auto item = items_.find(ticket); item != items_.end() && item->second.handler)
            fail(ticket, failure, cancellation);
    }
}

void InFlight::renew(Ticket ticket)
{
    if (const auto item = items_.find(ticket); item != items_.end())
        startTimeout(item->second);
}

void InFlight::renewAll()
{
    for (Item& item : std::views::values(items_))
        startTimeout(item);
}

void InFlight::expire(const std::function<bool(Ticket)>& isExcused)
{
    for (const Ticket ticket : std::ranges::to<std::vector>(std::views::keys(items_))) {
        const auto item = items_.find(ticket);
        if (item == items_.end() || !context_.hasReached(item->second.due))
            continue;
        if (isExcused(ticket)) {
            item->second.due = never;
        } else {
            fail(ticket, Failure::maybeRan(ErrorCode::TimedOut, "no reply in " + formatDuration(item->second.timeout)),
                 Message::cancellation(idFor(ticket), "The request timed out."));
        }
    }
}

void InFlight::fail(Ticket ticket, const Failure& failure, const Message& cancellation)
{
    const Handler handler = std::move(items_.at(ticket).handler);
    cancel(ticket, cancellation);
    if (handler)
        handler(std::unexpected(failure));
}

void InFlight::startTimeout(Item& item)
{
    if (item.timeout > 0ms)
        context_.wakeBy(item.due = context_.now() + item.timeout);
}

} // namespace bk
