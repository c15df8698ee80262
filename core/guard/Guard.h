// Stands between a client and its session, and decides what the client gets to see of the server's tools.
#pragma once

#include "guard/ToolFilter.h"
#include "protocol/Message.h"

#include <unordered_set>

namespace bk {

struct GuardConfig {
    /// How errors name the server.
    QString server;
    ToolFilter filter;
};

class Guard {
public:
    Guard(GuardConfig config, MessageSink toSession, MessageSink toClient)
        : config_(std::move(config)), toSession_(std::move(toSession)), toClient_(std::move(toClient))
    {
    }

    void configure(GuardConfig config) { config_ = std::move(config); }
    void fromClient(const Message& message);
    void fromSession(const Message& message);

private:
    GuardConfig config_;
    MessageSink toSession_;
    MessageSink toClient_;
    std::unordered_set<std::string> lists_;
};

} // namespace bk
