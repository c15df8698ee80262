// The requests that await their replies on a transport that carries them all on one channel.
#pragma once

#include "relay/Upstream.h"

#include <map>

namespace bk {

class Outstanding {
public:
    struct Request {
        /// How many bytes the channel has carried once the request is through.
        qint64 end = 0;
        /// The other side has said that it has not run.
        bool isHeld = false;

        /// The last byte is the line end, without which a server may still take the request.
        bool wasRead(qint64 bytesRead) const { return bytesRead >= end - 1; }
    };

    void add(Ticket ticket, qint64 end = 0) { requests_.insert_or_assign(ticket, Request{end}); }
    bool contains(Ticket ticket) const { return requests_.contains(ticket); }
    /// Returns whether it was outstanding.
    bool remove(Ticket ticket) { return requests_.erase(ticket) > 0; }
    /// Removes the request that has this id; noTicket when there is none.
    Ticket take(const Json& id) { return remove(ticketIn(id)) ? ticketIn(id) : noTicket; }
    /// The same for a reply that names no request, which can be placed when there is just one.
    Ticket takeOnly() { return requests_.size() == 1 ? takeAll().begin()->first : noTicket; }
    std::map<Ticket, Request> takeAll() { return std::exchange(requests_, {}); }
    void setHeld(Ticket ticket, bool held);

    /// Hands a message from the server to the listener: as a reply, if it is one.
    void route(const Message& message, Upstream::Listener& listener);
    /// Fails the request whose reply this unreadable text was meant to be. Returns whether there was one.
    bool failByText(const QByteArray& text, const Failure& failure, Upstream::Listener& listener);

private:
    std::map<Ticket, Request> requests_;
};

} // namespace bk
