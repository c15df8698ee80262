#include "relay/session/Questions.h"

namespace bk {

Message Questions::refusalOf(const Message& request)
{
    return Message::errorReply(request.id(), RpcError::Internal,
                               QString("Bridgekeeper: the client has %1 requests to answer already.").arg(maxOpen));
}

Message Questions::ask(const Message& request, Ticket origin, const Json& ownId)
{
    const auto heldUp = request.method() == Method::Ping ? std::nullopt : std::optional(origin);
    open_.emplace(idKey(ownId), Question{ownId, request.id().detached(), heldUp});
    return request.withId(ownId);
}

std::optional<Questions::Closed> Questions::answer(const Message& response)
{
    const auto question = open_.extract(idKey(response.id()));
    if (!question)
        return {};
    return Closed{response.withId(question.mapped().serverId), question.mapped().heldUp};
}

std::optional<Questions::Closed> Questions::withdraw(const Message& cancellation)
{
    const Json serverId = cancellation.param("requestId");
    const auto found =
        std::ranges::find_if(open_, [&serverId](const auto& item) { return echoesId(serverId, item.second.serverId); });
    if (found == open_.end())
        return {};
    const Question question = std::move(open_.extract(found).mapped());
    return Closed{cancellation.withParam("requestId", question.ownId), question.heldUp};
}

std::vector<Questions::Closed> Questions::withdrawAll()
{
    std::vector<Closed> cancellations;
    for (const auto& [key, question] : std::exchange(open_, {}))
        cancellations.push_back(
            {Message::cancellation(question.ownId, "The server's session has ended."), question.heldUp});
    return cancellations;
}

bool Questions::holdUp(Ticket call) const
{
    return std::ranges::any_of(
        open_, [call](const auto& item) { return item.second.heldUp == call || item.second.heldUp == noTicket; });
}

} // namespace bk
