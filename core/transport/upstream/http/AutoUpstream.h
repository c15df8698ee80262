// Finds out which HTTP transport a server speaks, anew for each upstream session: Streamable HTTP unless the
// handshake is turned away and the URL offers an HTTP+SSE stream.
#pragma once

#include "transport/upstream/UpstreamLayer.h"
#include "transport/upstream/http/SseUpstream.h"
#include "transport/upstream/http/StreamableUpstream.h"

namespace bk {

class AutoUpstream final : public UpstreamLayer {
public:
    explicit AutoUpstream(const RemoteServer& server) : streamable_(server), sse_(server) {}

    void open(Listener& listener) override;
    void send(const Outgoing& outgoing) override;
    void abandon(Ticket ticket) override;
    void close(std::function<void()> done) override;
    void setPaused(bool paused) override;

private:
    Upstream& inner() const override { return *current_; }
    void opened() override;
    void failed(Ticket ticket, const Failure& failure) override;
    void lost(const Failure& failure) override;
    void preferStreamable();

    StreamableUpstream streamable_;
    SseUpstream sse_;
    Upstream* current_ = &streamable_;
    Outgoing handshake_;
    /// How Streamable HTTP turned the handshake away, while the stream is being tried.
    std::optional<Failure> refusal_;
};

} // namespace bk
