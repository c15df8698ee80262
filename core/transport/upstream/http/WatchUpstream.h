// Shows whether an HTTP server is there, without opening a session: some servers allow only one. It takes the place
// of the transport for a relay that has no client. A handshake becomes a `ping` for a session that does not exist, and
// a later ping only tries the port.
#pragma once

#include "relay/Upstream.h"
#include "transport/upstream/http/RemoteServer.h"

#include <map>

namespace bk {

class WatchUpstream final : public Upstream {
public:
    WatchUpstream(RemoteServer server, Transport transport);

    void open(Listener& listener) override;
    void send(const Outgoing& outgoing) override;
    void abandon(Ticket ticket) override { transfers_.erase(ticket); }
    void close(std::function<void()> done) override;
    void setPaused(bool /*paused*/) override {}

private:
    void onChange(Ticket ticket, HttpTransfer& transfer);
    /// Nothing when an MCP server may have given this response.
    std::optional<Failure> faultIn(HttpTransfer& transfer) const;

    RemoteServer server_;
    bool isSse_;
    Listener* listener_ = nullptr;
    std::map<Ticket, std::unique_ptr<HttpTransfer>> transfers_;
};

} // namespace bk
