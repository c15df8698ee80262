#include "transport/adapter/AdapterUpstream.h"

#include "transport/adapter/Facade.h"

namespace bk {

void AdapterUpstream::open(Upstream::Listener& listener)
{
    listener_ = &listener;
    service_->open(*this);
}

void AdapterUpstream::send(const Outgoing& outgoing)
{
    const Ticket ticket = outgoing.ticket;
    const Message& message = outgoing.message;
    if (!message.isRequest())
        return listener_->accepted(ticket);
    // A client's ping never comes this far. The session's own asks whether the service is there.
    if (message.method() == Method::Ping) {
        requests_.insert_or_assign(ticket, message);
        return service_->check(ticket);
    }
    const auto resolved = facade::resolve(manifest_, message);
    if (const auto* reply = std::get_if<Message>(&resolved))
        return listener_->replied(ticket, *reply);
    requests_.insert_or_assign(ticket, message);
    service_->call(ticket, std::get<RpcCall>(resolved), outgoing.isSafe);
}

void AdapterUpstream::abandon(Ticket ticket)
{
    if (requests_.erase(ticket) > 0)
        service_->abandon(ticket);
}

void AdapterUpstream::close(std::function<void()> done)
{
    requests_.clear();
    service_->close();
    if (done)
        done();
}

void AdapterUpstream::hint(Hint hint)
{
    if (hint == Hint::NetworkChanged)
        service_->refreshConnections();
}

void AdapterUpstream::answered(Ticket ticket, Message reply)
{
    const auto request = requests_.extract(ticket);
    if (!request)
        return;
    reply = facade::replyFrom(manifest_, request.mapped(), reply);
    listener_->replied(ticket, reply);
}

void AdapterUpstream::accepted(Ticket ticket)
{
    if (const auto ping = requests_.extract(ticket))
        listener_->replied(ticket, Message::reply(ping.mapped().id(), "{}"_json));
}

void AdapterUpstream::failed(Ticket ticket, const Failure& failure)
{
    if (requests_.erase(ticket) == 0)
        return;
    // Whatever came with the failure answers our call, not the client's request.
    Failure own = failure;
    own.reply.reset();
    listener_->failed(ticket, own);
}

} // namespace bk
