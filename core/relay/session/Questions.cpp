#include "relay/session/Questions.h"

namespace bk {

std::optional<Message> Questions::ask(const Message& request, Ticket origin)
{
    if (open_.size() >= maxOpen) {
        const QString text = QString("Bridgekeeper: the client has %1 requests to answer already.").arg(maxOpen);
        inFlight_.send(Message::errorReply(request.id(), RpcError::Internal, text), 30s);
        return {};
    }
    const Ticket ticket = nextTicket();
    const auto caller = request.method() == Method::Ping ? std::nullopt : std::optional(origin);
    open_.emplace(ticket, Question{request.id().detached(), caller});
    return request.withId(idFor(ticket));
}

std::optional<Message> Questions::answer(const Message& response)
{
    const auto found = open_.find(ticketIn(response.id()));
    return found == open_.end() ? std::nullopt : std::optional(response.withId(close(found)));
}

std::optional<Message> Questions::withdraw(const Message& cancellation)
{
    const Json serverId = cancellation.param("requestId");
    const auto found =
        std::ranges::find_if(open_, [&serverId](const auto& item) { return echoesId(serverId, item.second.serverId); });
    if (found == open_.end())
        return {};
    const Json id = idFor(found->first);
    close(found);
    return cancellation.withParam("requestId", id);
}

std::vector<Message> Questions::withdrawAll()
{
    std::vector<Message> cancellations;
    for (const auto& [ticket, question] : std::exchange(open_, {}))
        cancellations.push_back(Message::cancellation(idFor(ticket), "The server's session has ended."));
    if (!cancellations.empty())
        inFlight_.renewAll();
    return cancellations;
}

bool Questions::holdUp(Ticket call) const
{
    return std::ranges::any_of(
        open_, [call](const auto& item) { return item.second.caller == call || item.second.caller == noTicket; });
}

/// The calls that a question held up have their whole timeout again.
Json Questions::close(Map::iterator question)
{
    const Question closed = std::move(open_.extract(question).mapped());
    if (closed.caller == noTicket)
        inFlight_.renewAll();
    else if (closed.caller)
        inFlight_.renew(*closed.caller);
    return closed.serverId;
}

} // namespace bk
