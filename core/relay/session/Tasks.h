// The tasks that the server is still working on for this client. A restart waits for them as it does for calls.
#pragma once

#include "relay/session/InFlight.h"

namespace bk {

class Tasks {
public:
    Tasks(Context& context, InFlight& inFlight) : context_(context), inFlight_(inFlight) {}

    /// Takes each reply to the client.
    void noteReply(const Message& request, const Message& reply);
    /// Asks about each task of which nothing has been heard for a while, since its client may never ask.
    void poll();
    void clear() { running_.clear(); }
    bool isEmpty() const { return running_.empty(); }

private:
    struct Task {
        Message query;
        Instant pollAt;
    };

    void noteStatus(const Json& taskId, const Json& status);

    Context& context_;
    InFlight& inFlight_;
    std::map<std::string, Task> running_;
};

} // namespace bk
