// The GET stream on which a Streamable HTTP server speaks unasked. It is reopened for as long as its session lives.
#pragma once

#include "base/platform/Backoff.h"
#include "transport/upstream/http/EventSource.h"

namespace bk {

/// Any signal's receiver may destroy the stream.
class EventStream : public QObject {
    Q_OBJECT
public:
    EventStream(const RemoteServer& server, Headers sessionHeaders);

    /// Opens it, in place of a connection that it may have.
    void open();
    void setPaused(bool paused);
    /// False once the server has shown that it offers none.
    bool isAlive() const { return transfer_ || timer_.isActive(); }

signals:
    void received(const bk::Message& message);
    /// The session, or the server, seems to be gone. The stream may rest until open() is called.
    void lost(const bk::Failure& failure);
    /// It has ended or failed, and what the server sends until it is open again will not be repeated.
    void interrupted();

private:
    void onChange(HttpTransfer& transfer);
    Duration waitAfterEnd();
    void onFailure(const Failure& failure);

    const RemoteServer& server_;
    Headers sessionHeaders_;
    EventSource source_;
    std::unique_ptr<HttpTransfer> transfer_;
    ReopenPolicy policy_;
    Timer timer_;
    Instant openedAt_;
    /// Whether the last attempt got a stream.
    bool wasFlowing_ = false;
    bool hasBroughtEvents_ = false;
    bool paused_ = false;
};

} // namespace bk
