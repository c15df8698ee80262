#include "transport/upstream/Outstanding.h"

#include "base/platform/Log.h"

namespace bk {

void Outstanding::add(Ticket ticket, const Json& id, qint64 end)
{
    requests_.insert_or_assign(ticket, Request{id, end});
    tickets_.insert_or_assign(idKey(id), ticket);
}

bool Outstanding::remove(Ticket ticket)
{
    const auto request = requests_.extract(ticket);
    if (request)
        tickets_.erase(idKey(request.mapped().id));
    return !request.empty();
}

Ticket Outstanding::take(const Json& id)
{
    Ticket ticket = noTicket;
    if (const auto exact = tickets_.find(idKey(id)); exact != tickets_.end()) {
        ticket = exact->second;
    } else if (id.toNumber()) {
        const auto rounded =
            std::ranges::find_if(requests_, [&id](const auto& item) { return echoesId(id, item.second.id); });
        ticket = rounded == requests_.end() ? noTicket : rounded->first;
    }
    remove(ticket);
    return ticket;
}

Ticket Outstanding::takeOnly()
{
    return requests_.size() == 1 ? takeAll().begin()->first : noTicket;
}

void Outstanding::setHeld(const Json& id, bool held)
{
    if (const auto found = tickets_.find(idKey(id)); found != tickets_.end())
        requests_.at(found->second).isHeld = held;
}

std::map<Ticket, Outstanding::Request> Outstanding::takeAll()
{
    tickets_.clear();
    return std::exchange(requests_, {});
}

void Outstanding::route(const Message& message, Upstream::Listener& listener)
{
    if (!message.isResponse())
        return listener.received(message, noTicket);
    if (const Ticket ticket = take(message.id()); ticket != noTicket)
        return listener.replied(ticket, message);
    if (message.id().isString() || message.id().toNumber())
        return;
    // An error with no id is about a request that the server could not read.
    const QString words = log::excerpt(message.error()["message"].toText());
    qCWarning(lcBridge).noquote() << "the server reported an error with no id:" << words;
    if (const Ticket ticket = takeOnly())
        listener.failed(ticket, {Cause::Rejected, words});
}

bool Outstanding::failByText(const QByteArray& text, const Failure& failure, Upstream::Listener& listener)
{
    const Json id = text.contains(R"("jsonrpc")") ? salvageId(text) : Json();
    const Ticket ticket = id ? take(id) : noTicket;
    if (ticket != noTicket)
        listener.failed(ticket, failure);
    return ticket != noTicket;
}

} // namespace bk
