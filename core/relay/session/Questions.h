// The server's own requests to the client. A new server reuses ids, so each question gets one of ours:
// a "yes" to an old question must never reach a new one.
#pragma once

#include "relay/session/InFlight.h"

namespace bk {

class Questions {
public:
    /// Of those that the client has not answered.
    static constexpr size_t maxOpen = 10'000;

    explicit Questions(InFlight& inFlight) : inFlight_(inFlight) {}

    /// Returns the request as the client sees it. One too many is refused to the server.
    std::optional<Message> ask(const Message& request, Ticket origin);
    /// The client's answer as the server expects it; nothing when the question is no longer open.
    std::optional<Message> answer(const Message& response);
    /// The server's cancellation as the client sees it; nothing when the question is no longer open.
    std::optional<Message> withdraw(const Message& cancellation);
    /// Cancellations of every open question.
    std::vector<Message> withdrawAll();

    /// Whether this call may be waiting for the user, so that its timeout is paused.
    bool holdUp(Ticket call) const;

private:
    struct Question {
        Json serverId;
        /// The call that waits for it: none for a ping, and noTicket when it may be any.
        std::optional<Ticket> caller;
    };
    using Map = std::map<Ticket, Question>;

    /// Returns the server's id.
    Json close(Map::iterator question);

    InFlight& inFlight_;
    Map open_;
};

} // namespace bk
