// The server's own requests to the client. A new server reuses ids, so each question gets one of ours:
// a "yes" to an old question must never reach a new one.
#pragma once

#include "session/Upstream.h"

#include <map>

namespace bk {

class Questions {
public:
    /// Returns the request as the client sees it.
    Message ask(const Message& request, Ticket origin, const Json& ownId);
    /// The client's answer as the server expects it; nothing when the question is no longer open.
    std::optional<Message> answer(const Message& response);
    /// The server's cancellation as the client sees it; nothing when the question is no longer open.
    std::optional<Message> withdraw(const Message& cancellation);
    /// Cancellations of every open question.
    std::vector<Message> withdrawAll();

    /// Whether this open question may take a person's time, as all but a ping may.
    bool isForUser(const Json& ownId) const;
    /// Whether this call may be waiting for the user.
    bool holdUp(Ticket call) const;

private:
    struct Question {
        Json ownId;
        Json serverId;
        Ticket origin;
        bool isPing;
    };

    std::map<std::string, Question> open_;
};

} // namespace bk
