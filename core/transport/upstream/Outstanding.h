// Matches replies to requests on a transport that carries them all on one channel.
#pragma once

#include "relay/Upstream.h"
#include "transport/upstream/ReplyFailures.h"

#include <map>
#include <unordered_map>

namespace bk {

class Outstanding {
public:
    struct Request {
        Json id;
        /// How many bytes the channel has carried once the request is through.
        qint64 end = 0;
        /// The other side has said that it has not run.
        bool isHeld = false;

        /// The last byte is the line end, without which a server may still take the request.
        bool wasRead(qint64 bytesRead) const { return bytesRead >= end - 1; }
    };

    void add(Ticket ticket, const Json& id, qint64 end = 0);
    /// Returns whether it was outstanding.
    bool remove(Ticket ticket);
    /// Removes the request that has this id; noTicket when there is none.
    Ticket take(const Json& id);
    /// The same for a reply that names no request, which can be placed when there is just one.
    Ticket takeOnly();
    void setHeld(const Json& id, bool held);
    std::map<Ticket, Request> takeAll();

    /// Hands a message from the server to the listener: as a reply, if it is one.
    void route(const Message& message, Upstream::Listener& listener);
    /// Fails the request whose reply this unreadable text was meant to be. Returns whether there was one.
    bool failByText(const QByteArray& text, const Failure& failure, Upstream::Listener& listener);

private:
    std::map<Ticket, Request> requests_;
    std::unordered_map<std::string, Ticket> tickets_;
};

} // namespace bk
