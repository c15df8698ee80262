#include "transport/upstream/Outstanding.h"

#include "base/platform/Log.h"

namespace bk {

void Outstanding::setHeld(Ticket ticket, bool held)
{
    if (const auto found = requests_.find(ticket); found != requests_.end())
        found->second.isHeld = held;
}

void Outstanding::route(const Message& message, Upstream::Listener& listener)
{
    if (!message.isResponse()) {
        listener.received(message, noTicket);
    } else if (const Ticket ticket = take(message.id()); ticket != noTicket) {
        listener.replied(ticket, message);
    } else if (message.isAnonymousError()) {
        // It may be about any message, a notification too, so it fails no request.
        qCWarning(lcBridge).noquote() << "the server reported an error with no id:"
                                      << log::excerpt(message.error()["message"].toText());
    }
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
