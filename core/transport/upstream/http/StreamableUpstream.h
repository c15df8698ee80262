// The Streamable HTTP transport: a POST for each message, answered with JSON or an event stream.
#pragma once

#include "relay/Upstream.h"
#include "transport/upstream/http/EventStream.h"
#include "transport/upstream/http/StatelessHeaders.h"

#include <map>

namespace bk {

class StreamableUpstream final : public Upstream {
public:
    explicit StreamableUpstream(RemoteServer server);

    void open(Listener& listener) override;
    void send(const Outgoing& outgoing) override;
    void abandon(Ticket ticket) override;
    void close(std::function<void()> done) override;
    void setPaused(bool paused) override;
    void hint(Hint hint) override;
    bool mayResume() const override { return !sessionId_.isEmpty(); }

private:
    struct Exchange {
        /// Tells it from a later exchange under the same ticket, which a listener may start from within a call.
        quint64 serial = 0;
        Message message;
        Headers sessionHeaders;
        std::unique_ptr<HttpTransfer> transfer;
        EventSource source;
        /// Set once the reply stream has had to be resumed. It times the wait before, then the silence after.
        std::unique_ptr<Timer> resumption;
        int fruitlessResumptions = 0;
        /// The server has taken it with 202, and will answer on the event stream.
        bool awaitsEventStream = false;
    };

    bool isOpen(Ticket ticket, quint64 serial) const;
    void openEventStream();
    void failThoseAwaitingEventStream();
    Headers sessionHeaders() const;
    void start(Ticket ticket, Exchange& exchange, HttpRequest request);
    void onChange(Ticket ticket, HttpTransfer& transfer);
    void onEvents(Ticket ticket, HttpTransfer& transfer);
    void onBody(Ticket ticket, HttpTransfer& transfer);
    void resumeOrFail(Ticket ticket, const QString& why);
    void route(const Message& message, Ticket origin);
    void fail(Ticket ticket, const Failure& failure);
    void retire(Ticket ticket);
    void leaveSession();

    RemoteServer server_;
    Listener* listener_ = nullptr;
    std::map<Ticket, Exchange> exchanges_;
    quint64 lastSerial_ = 0;
    /// Transfers that have done their job. They get a moment to end, which keeps their connections usable.
    std::map<Ticket, std::unique_ptr<HttpTransfer>> lingering_;
    Timer lingerTimer_;
    std::unique_ptr<EventStream> stream_;
    std::unique_ptr<HttpTransfer> deleteRequest_;
    std::function<void()> closed_;
    StatelessHeaders statelessHeaders_;
    /// Whether the last request was of the stateless revision.
    bool isStateless_ = false;
    QByteArray sessionId_;
    QByteArray revision_;
    bool paused_ = false;
};

} // namespace bk
