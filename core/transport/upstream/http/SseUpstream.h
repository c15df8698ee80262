// The HTTP+SSE transport of revision 2024-11-05: one event stream carries all that the server says, and its first
// event names the URL for POSTs. The session ends with the stream.
#pragma once

#include "transport/upstream/Outstanding.h"
#include "transport/upstream/http/EventSource.h"

namespace bk {

class SseUpstream final : public Upstream {
public:
    explicit SseUpstream(RemoteServer server);

    void open(Listener& listener) override;
    void send(const Outgoing& outgoing) override;
    void abandon(Ticket ticket) override;
    void close(std::function<void()> done) override;
    void setPaused(bool paused) override;
    void hint(Hint hint) override;

    /// Drops the stream. The requests that awaited their replies on it fail, after `loss` if there is one.
    void leave(const std::optional<Failure>& loss = {});

private:
    struct Post {
        std::unique_ptr<HttpTransfer> transfer;
        bool isRequest = false;
        /// Its reply can no longer arrive.
        bool isOrphan = false;
    };

    void onStream(HttpTransfer& transfer);
    void onEvent(const Event& event);
    void onPosted(Ticket ticket, HttpTransfer& transfer);

    RemoteServer server_;
    Listener* listener_ = nullptr;
    std::unique_ptr<HttpTransfer> stream_;
    EventSource source_;
    std::optional<Endpoint> endpoint_;
    std::map<Ticket, Post> posts_;
    Outstanding outstanding_;
    Timer endpointTimer_;
    Instant openedAt_;
    /// Counts streams, to notice that a listener has replaced the one being read.
    quint64 generation_ = 0;
    bool paused_ = false;
};

} // namespace bk
