// What the clients send to a shared server, and how each outcome finds its way back.
#include "base/protocol/Revision.h"
#include "transport/upstream/shared/Multiplexer.h"

namespace bk {

void Multiplexer::send(Parcel parcel)
{
    if (!parcel.client->isOpen)
        parcel.client->listener->failed(parcel.ticket, {Cause::Refused, "its process is not running"});
    else if (phase_ != Phase::Up)
        early_.push_back(std::move(parcel));
    else if (parcel.message.isRequest())
        sendRequest(std::move(parcel));
    else
        sendNotice(std::move(parcel));
}

void Multiplexer::sendRequest(Parcel parcel)
{
    AttachedClient& client = *parcel.client;
    Message request = parcel.message;
    const auto agree = [&] { client.answer(parcel.ticket, Message::reply(request.id(), "{}"_json)); };
    const auto decline = [&](const QString& reason) {
        client.answer(parcel.ticket, Message::errorReply(request.id(), RpcError::MethodNotFound, reason));
    };
    switch (request.method()) {
    case Method::Initialize:
        client.hasShakenHands = true;
        client.capabilities = request.param("capabilities");
        return client.answer(parcel.ticket, greetingFor(request));
    case Method::Discover:
        // Some older servers exit on the probe, which would end every client's calls.
        if (greeting_.result() && !server_.translates())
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
    forward(std::move(parcel), request);
}

void Multiplexer::sendNotice(Parcel parcel)
{
    AttachedClient& client = *parcel.client;
    const Message message = parcel.message;
    const auto isAsked = [&client](const auto& item) { return item.second.client == &client; };
    bool concernsServer = true;
    if (message.isResponse()) {
        const auto question = questions_.find(idKey(message.id()));
        concernsServer = question != questions_.end() && isAsked(*question);
        if (concernsServer)
            questions_.erase(question);
    } else if (message.method() == Method::Cancelled) {
        if (const auto cancellation = client.abandoned.translate(message))
            return forward(std::move(parcel), *cancellation);
        concernsServer = false;
    } else if (message.method() == Method::Progress) {
        concernsServer = std::ranges::any_of(questions_, isAsked);
    } else {
        concernsServer = message.method() != Method::Initialized && message.method() != Method::RootsChanged;
    }
    concernsServer ? forward(std::move(parcel), message) : client.listener->accepted(parcel.ticket);
}

void Multiplexer::forward(Parcel parcel, const Message& message)
{
    const Ticket ticket = ++lastTicket_;
    Message outgoing = message;
    if (message.isRequest()) {
        const Json number = idFor(ticket);
        if (const Json token = message.progressToken())
            outgoing = message.replaced(token, number);
        outgoing = outgoing.withId(number);
    }
    const bool isSafe = parcel.isSafe;
    tickets_.insert_or_assign({parcel.client, parcel.ticket}, ticket);
    sent_.emplace(ticket, std::move(parcel));
    server_.send(ticket, outgoing, isSafe, 0ms);
}

/// Nobody awaits the outcome.
void Multiplexer::sendOwn(const Message& message)
{
    if (phase_ == Phase::Greeting || phase_ == Phase::Up)
        server_.send(++lastTicket_, message, true, 0ms);
}

void Multiplexer::abandon(AttachedClient& client, Ticket ticket)
{
    std::erase_if(early_, [&](const Parcel& parcel) { return parcel.client == &client && parcel.ticket == ticket; });
    const auto found = tickets_.find({&client, ticket});
    if (found == tickets_.end())
        return;
    const Ticket ours = found->second;
    if (const Message message = take(ours).value().message; message.isRequest()) {
        client.abandoned = {message.id(), idFor(ours)};
        abandonedAt_[&client] = clock_.now();
    }
    server_.abandon(ours);
}

void Multiplexer::replied(Ticket ticket, const Message& reply)
{
    if (ticket == handshake_)
        return greeted(reply);
    const auto parcel = take(ticket);
    if (!parcel)
        return;
    const Message& request = parcel->message;
    Message answer = reply.withId(request.id());
    if (request.method() == Method::Subscribe) {
        auto& uris = parcel->client->uris;
        if (const auto uri = uris.find(request.param("uri").toString()); uri != uris.end() && reply.result())
            uri->second = true;
        else if (uri != uris.end() && !uri->second)
            uris.erase(uri);
    } else if (request.method() == Method::Listen) {
        if (const Json id = answer.result()["_meta"][revision::subscriptionKey])
            answer = answer.replaced(id, request.id());
    }
    parcel->client->answer(parcel->ticket, answer);
}

void Multiplexer::accepted(Ticket ticket)
{
    if (const auto parcel = take(ticket))
        parcel->client->listener->accepted(parcel->ticket);
}

void Multiplexer::failed(Ticket ticket, const Failure& failure)
{
    if (ticket == handshake_) {
        stop();
        return lost(failure);
    }
    if (const auto parcel = take(ticket))
        parcel->client->listener->failed(parcel->ticket, failure);
}

std::optional<Multiplexer::Parcel> Multiplexer::take(Ticket ticket)
{
    auto node = sent_.extract(ticket);
    if (!node)
        return {};
    tickets_.erase({node.mapped().client, node.mapped().ticket});
    return std::move(node.mapped());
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
