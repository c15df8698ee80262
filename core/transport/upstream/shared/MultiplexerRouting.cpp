// What a shared server says of its own accord, and which clients may hear it.
#include "base/platform/Log.h"
#include "base/protocol/Revision.h"
#include "transport/upstream/shared/Multiplexer.h"

namespace bk {
namespace {

/// How long a server may go on about a call that was cancelled. A question put to the wrong client does more harm.
constexpr Duration lateLogTime = 5s;
constexpr Duration lateQuestionTime = 30s;

/// Whether the server may have something to say or ask about this message. Clients list and ping all the time.
bool isWork(const Message& message)
{
    constexpr std::array upkeep{Method::Ping,      Method::Discover,    Method::SetLevel,
                                Method::Subscribe, Method::Unsubscribe, Method::Listen};
    return message.isRequest() && listKindOf(message.method()) == nullptr
           && std::ranges::find(upkeep, message.method()) == upkeep.end();
}

bool isChange(const Message& message)
{
    return message.method() == Method::ResourceUpdated
           || std::ranges::find(listKinds, message.method(), &ListKind::changed) != listKinds.end();
}

} // namespace

void Multiplexer::received(const Message& message, Ticket origin)
{
    if (message.isRequest())
        return ask(message, origin);
    if (message.method() == Method::Cancelled) {
        if (const auto question = questions_.extract(idKey(message.param("requestId")));
            question && question.mapped().client->isOpen)
            question.mapped().client->listener->received(message, noTicket);
    } else if (message.method() == Method::Progress) {
        const Json token = message.param("progressToken");
        const ClientMessage* call = sentAs(token);
        if (const Json clients = call != nullptr ? call->message.progressToken() : Json())
            call->client->tell(message.replaced(token, clients), call->ticket);
    } else if (const Json id = message.param("_meta")[revision::subscriptionKey]) {
        if (const ClientMessage* listen = sentAs(id))
            listen->client->announce(message);
    } else if (isChange(message)) {
        for (AttachedClient& client : clients_) {
            if (client.hasShakenHands && client.wants(message))
                client.announce(message);
        }
    } else {
        routeUnaddressed(message, origin);
    }
}

void Multiplexer::ask(const Message& question, Ticket origin)
{
    if (question.method() == Method::Ping)
        return sendOwn(Message::reply(question.id(), "{}"_json));
    const std::set<AttachedClient*> clients = callers(origin);
    if (clients.size() != 1)
        return refuseQuestion(question.id(),
                              "This server is shared, and there is no single client with a call in flight.");
    AttachedClient& client = **clients.begin();
    if (!sent_.contains(origin) && hasAnotherAbandoned(client, lateQuestionTime))
        return refuseQuestion(question.id(),
                              "This server is shared, and this may be about another client's cancelled call.");
    if (!client.canAnswer(question))
        return refuseQuestion(question.id(), "The client does not support this request.");
    questions_.insert_or_assign(idKey(question.id()), Question{&client, question.id().detached()});
    if (!client.tell(question, origin))
        refuseQuestion(question.id(), "The client has stopped reading.");
}

/// A log message, or a notification of unknown meaning, which does not say what call it is about.
void Multiplexer::routeUnaddressed(const Message& notification, Ticket origin)
{
    const std::set<AttachedClient*> clients = callers(origin);
    bool hasAudience = false;
    for (AttachedClient& client : clients_) {
        const bool mayBeAnothers =
            clients.size() > (clients.contains(&client) ? 1U : 0U) || hasAnotherAbandoned(client, lateLogTime);
        if (mayBeAnothers || !(client.hasShakenHands || clients.contains(&client)))
            continue;
        hasAudience = true;
        if (client.wants(notification))
            client.tell(notification);
    }
    if (!hasAudience)
        qCInfo(lcBridge).noquote() << "to no single client:" << log::excerpt(notification.json().bytes());
}

void Multiplexer::refuseQuestion(const Json& questionId, const QString& reason)
{
    questions_.erase(idKey(questionId));
    sendOwn(Message::errorReply(questionId, RpcError::Internal, reason));
}

const Multiplexer::ClientMessage* Multiplexer::sentAs(const Json& number) const
{
    const auto found = sent_.find(ticketIn(number));
    return found == sent_.end() ? nullptr : &found->second;
}

bool Multiplexer::hasAnotherAbandoned(const AttachedClient& client, Duration within) const
{
    return std::ranges::any_of(
        abandonedAt_, [&](const auto& item) { return item.first != &client && clock_.now() < item.second + within; });
}

/// The clients that a message of the server may be meant for.
std::set<AttachedClient*> Multiplexer::callers(Ticket origin) const
{
    if (const auto call = sent_.find(origin); call != sent_.end())
        return {call->second.client};
    std::set<AttachedClient*> clients;
    for (const auto& [ticket, item] : sent_) {
        if (isWork(item.message) && clients.insert(item.client).second && clients.size() > 1)
            break;
    }
    return clients;
}

} // namespace bk
