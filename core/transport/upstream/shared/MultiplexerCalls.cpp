// What the clients send to a shared server, and how each outcome finds its way back.
#include "base/protocol/Revision.h"
#include "transport/upstream/shared/Multiplexer.h"

namespace bk {

void Multiplexer::send(ClientMessage item)
{
    if (!item.client->isOpen)
        item.client->listener->failed(item.ticket,
                                      Failure::notSent(ErrorCode::ProcessEnded, "its process is not running"));
    else if (phase_ != Phase::Up)
        early_.push_back(std::move(item));
    else if (item.message.isRequest())
        sendRequest(std::move(item));
    else
        sendNotice(std::move(item));
}

void Multiplexer::sendRequest(ClientMessage item)
{
    AttachedClient& client = *item.client;
    Message request = item.message;
    const auto agree = [&] { client.answer(item.ticket, Message::reply(request.id(), "{}"_json)); };
    const auto decline = [&](const QString& reason) {
        client.answer(item.ticket, Message::errorReply(request.id(), RpcError::MethodNotFound, reason));
    };
    switch (request.method()) {
    case Method::Initialize:
        client.hasShakenHands = true;
        client.capabilities = request.param("capabilities");
        return client.answer(item.ticket, handshakeReplyFor(request));
    case Method::Discover:
        // Some older servers exit on the probe, which would end every client's calls.
        if (handshakeReply_.result() && !server_.translates())
            return decline("This server needs a handshake.");
        break;
    case Method::ListTasks: return decline("A shared server lists no tasks.");
    case Method::SetLevel:
        if (logLevelIn(request.param("level"))) {
            client.level = request.param("level");
            request = request.withParam("level", lowestLevel());
        }
        break;
    case Method::Subscribe: {
        const std::string uri = request.param("uri").toString();
        const bool isAgreed = isSubscribed(uri, true);
        client.uris[uri] = isAgreed;
        if (isAgreed)
            return agree();
        break;
    }
    case Method::Unsubscribe: {
        const std::string uri = request.param("uri").toString();
        client.uris.erase(uri);
        if (isSubscribed(uri))
            return agree();
        break;
    }
    default: break;
    }
    forward(std::move(item), request);
}

void Multiplexer::sendNotice(ClientMessage item)
{
    AttachedClient& client = *item.client;
    const Message message = item.message;
    const auto isAsked = [&client](const auto& item) { return item.second.client == &client; };
    bool concernsServer = true;
    if (message.isResponse()) {
        const auto question = questions_.find(idKey(message.id()));
        concernsServer = question != questions_.end() && isAsked(*question);
        if (concernsServer)
            questions_.erase(question);
    } else if (message.method() == Method::Cancelled) {
        concernsServer = sentAs(message.param("requestId")) != nullptr;
    } else if (message.method() == Method::Progress) {
        concernsServer = std::ranges::any_of(questions_, isAsked);
    } else {
        concernsServer = message.method() != Method::Initialized && message.method() != Method::RootsChanged;
    }
    concernsServer ? forward(std::move(item), message) : client.listener->accepted(item.ticket);
}

void Multiplexer::forward(ClientMessage item, const Message& message)
{
    Outgoing outgoing = item;
    const Json token = message.isRequest() ? message.progressToken() : Json();
    outgoing.message = token ? message.replaced(token, idFor(item.ticket)) : message;
    sent_.emplace(outgoing.ticket, std::move(item));
    server_.send(outgoing);
}

/// Nobody awaits the outcome.
void Multiplexer::sendOwn(const Message& message)
{
    if (phase_ == Phase::ShakingHands || phase_ == Phase::Up)
        server_.send(Outgoing::of(message));
}

void Multiplexer::abandon(AttachedClient& client, Ticket ticket)
{
    std::erase_if(early_, [&](const ClientMessage& item) { return item.client == &client && item.ticket == ticket; });
    if (const auto item = take(ticket); item && item->message.isRequest())
        abandonedAt_[&client] = clock_.now();
    server_.abandon(ticket);
}

void Multiplexer::replied(Ticket ticket, const Message& reply)
{
    if (ticket == handshake_)
        return handshakeAnswered(reply);
    const auto item = take(ticket);
    if (!item)
        return;
    const Message& request = item->message;
    if (request.method() == Method::Subscribe) {
        auto& uris = item->client->uris;
        if (const auto uri = uris.find(request.param("uri").toString()); uri != uris.end() && reply.result())
            uri->second = true;
        else if (uri != uris.end() && !uri->second)
            uris.erase(uri);
    }
    item->client->answer(item->ticket, reply);
}

void Multiplexer::accepted(Ticket ticket)
{
    if (const auto item = take(ticket))
        item->client->listener->accepted(item->ticket);
}

void Multiplexer::failed(Ticket ticket, const Failure& failure)
{
    if (ticket == handshake_) {
        stop();
        return lost(failure);
    }
    if (const auto item = take(ticket))
        item->client->listener->failed(item->ticket, failure);
}

std::optional<Multiplexer::ClientMessage> Multiplexer::take(Ticket ticket)
{
    auto node = sent_.extract(ticket);
    return node ? std::optional(std::move(node.mapped())) : std::nullopt;
}

Json Multiplexer::lowestLevel() const
{
    Json lowest;
    for (const AttachedClient& client : clients_) {
        if (client.level && (!lowest || logLevelIn(client.level) < logLevelIn(lowest)))
            lowest = client.level;
    }
    return lowest;
}

bool Multiplexer::isSubscribed(const std::string& uri, bool mustBeAgreed) const
{
    return std::ranges::any_of(clients_, [&](const AttachedClient& client) {
        const auto found = client.uris.find(uri);
        return found != client.uris.end() && (found->second || !mustBeAgreed);
    });
}

} // namespace bk
