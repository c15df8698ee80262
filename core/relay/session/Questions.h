// The server's own requests to the client. A new server reuses ids, so each question gets one of ours:
// a "yes" to an old question must never reach a new one.
#pragma once

#include "relay/Upstream.h"

#include <map>

namespace bk {

class Questions {
public:
    /// A question that is over, and the message that tells the other side so.
    struct Closed {
        Message message;
        /// The call whose timeout it paused: none for a ping, and noTicket for all calls.
        std::optional<Ticket> heldUp;
    };

    /// Of those that the client has not answered.
    static constexpr size_t maxOpen = 10'000;

    bool isFull() const { return open_.size() >= maxOpen; }
    /// What the server gets for one question too many.
    static Message refusalOf(const Message& request);

    /// Returns the request as the client sees it.
    Message ask(const Message& request, Ticket origin, const Json& ownId);
    /// The client's answer as the server expects it; nothing when the question is no longer open.
    std::optional<Closed> answer(const Message& response);
    /// The server's cancellation as the client sees it; nothing when the question is no longer open.
    std::optional<Closed> withdraw(const Message& cancellation);
    /// Cancellations of every open question.
    std::vector<Closed> withdrawAll();

    /// Whether this call may be waiting for the user.
    bool holdUp(Ticket call) const;

private:
    struct Question {
        Json ownId;
        Json serverId;
        std::optional<Ticket> heldUp;
    };

    std::map<std::string, Question> open_;
};

} // namespace bk
