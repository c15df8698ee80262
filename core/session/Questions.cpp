#include "session/Questions.h"

namespace bk {

Message Questions::ask(const Message& request, Ticket origin, const Json& ownId)
{
    // A copy of the id, so that an open question does not hold its whole message in memory.
    const Json serverId = Json::fromValid(request.id().bytes());
    open_.emplace(idKey(ownId), Question{ownId, serverId, origin, request.method() == Method::Ping});
    return request.withId(ownId);
}

std::optional<Message> Questions::answer(const Message& response)
{
    const auto question = open_.extract(idKey(response.id()));
    if (!question)
        return {};
    return response.withId(question.mapped().serverId);
}

std::optional<Message> Questions::withdraw(const Message& cancellation)
{
    const Json serverId = cancellation.param("requestId");
    const auto found =
        std::ranges::find_if(open_, [&serverId](const auto& item) { return echoesId(serverId, item.second.serverId); });
    if (found == open_.end())
        return {};
    return cancellation.withParams(cancellation.params().with("requestId", open_.extract(found).mapped().ownId));
}

std::vector<Message> Questions::withdrawAll()
{
    std::vector<Message> cancellations;
    for (const auto& [key, question] : std::exchange(open_, {}))
        cancellations.push_back(Message::cancellation(question.ownId, "The server's session has ended."));
    return cancellations;
}

bool Questions::isForUser(const Json& ownId) const
{
    const auto found = open_.find(idKey(ownId));
    return found != open_.end() && !found->second.isPing;
}

bool Questions::holdUp(Ticket call) const
{
    return std::ranges::any_of(open_, [call](const auto& item) {
        return !item.second.isPing && (item.second.origin == call || item.second.origin == noTicket);
    });
}

} // namespace bk
