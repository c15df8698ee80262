// What a client has set up on its server, so that a new upstream session can be brought to the same point.
#pragma once

#include "base/protocol/Message.h"

#include <deque>
#include <map>

namespace bk {

class Replay {
public:
    void begin(const Message& initialize);
    void clear() { *this = {}; }
    /// Notes a request that the server has carried out.
    void record(const Message& request);

    /// False for a client that has sent no `initialize`, as one of revision 2026-07-28 never does.
    bool hasHandshake() const { return handshake_.has_value(); }
    bool hasSubscriptions() const { return !subscriptions_.empty(); }

    /// The handshake, the log level, then the subscriptions.
    std::deque<Message> steps() const;

private:
    std::optional<Message> handshake_;
    std::optional<Message> level_;
    std::map<std::string, Message> subscriptions_;
};

} // namespace bk
