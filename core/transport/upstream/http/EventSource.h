// Reads the events of a response as they arrive, and remembers where to resume.
#pragma once

#include "base/protocol/EventParser.h"
#include "relay/Failure.h"
#include "transport/upstream/ReplyFailures.h"
#include "transport/upstream/http/RemoteServer.h"

namespace bk {

class EventSource {
public:
    /// Takes the events that have arrived.
    std::vector<Event> read(HttpTransfer& transfer);
    /// A GET for the stream that continues after the last event read.
    HttpRequest reopening(const RemoteServer& server, Headers own);

    const EventParser& parser() const { return parser_; }

private:
    EventParser parser_;
};

} // namespace bk
