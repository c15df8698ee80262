// The worker socket's protocol: JSON-RPC lines as they are, and control lines, which start with `!`.
// Each side greets first. A week-old `connect` must work with a new worker, so unknown ones are skipped.
#pragma once

#include "base/protocol/LineStream.h"

namespace bk::workerLink {

inline constexpr int protocolVersion = 1;

struct ControlLine {
    enum class Kind {
        Unknown,
        /// With the protocol version.
        Hello,
        /// To the worker: the next message has already waited this many milliseconds.
        Waited,
        /// To the worker: the client is leaving, so nothing should wait out a backoff.
        Leaving,
        /// From the worker: the request with this id waits in the buffer, so it has not run if the worker dies.
        Held,
        /// From the worker, before it sends a held request on.
        Released,
        /// From the worker: it is ending, and every request that it has not answered may be sent again.
        Goodbye,
        /// To the worker: no client waits for the next message, so it must not open a browser.
        Background,
    };

    Kind kind = Kind::Unknown;
    Json value = "true"_json;
};

void send(LineStream& stream, const ControlLine& line);
void greet(LineStream& stream);
/// Nothing for a line that is no control line.
std::optional<ControlLine> controlLineIn(const Line& line);

} // namespace bk::workerLink
