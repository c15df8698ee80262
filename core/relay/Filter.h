// One link in a relay's chain. Requests go up toward the server, and the server's own messages come down. A filter
// overrides what concerns its one job, and everything else passes.
#pragma once

#include "relay/Context.h"
#include "relay/Request.h"

namespace bk {

/// What the Session tells the filters about the server.
struct ServerState {
    enum class Status {
        /// --lazy or --idle-stop keep it stopped until a call needs it.
        Stopped,
        /// It is being opened, or will be by the next request.
        Starting,
        Up,
        /// It is unreachable or overloaded.
        Down,
        /// The session has given up until the next request.
        Failed,
        Off,
    };

    Status status = Status::Starting;
    /// Rises whenever its lists may have changed unannounced: on a new upstream session, and after a sign-in.
    int generation = 0;
    /// Its result for the latest handshake.
    Json handshake;

    bool operator==(const ServerState&) const = default;
};

class Filter {
public:
    explicit Filter(Context& context) : context_(context) {}
    virtual ~Filter() = default;
    Q_DISABLE_COPY_MOVE(Filter)

    /// Puts `next` on this filter's server side.
    void linkTo(Filter& next)
    {
        up_ = &next;
        next.down_ = this;
    }

    /// Use Request::onReply() to see the reply on its way down.
    virtual void onRequest(Request request) { sendUp(std::move(request)); }
    /// A notification, an answer to the server, or a handshake that a filter has answered already.
    virtual void onClientMessage(const Message& message) { sendUp(message); }
    /// A notification or a request of the server.
    virtual void onServerMessage(const Message& message) { sendDown(message); }

    // Every filter gets each of these, so none passes them on.
    virtual void onServerState(const ServerState& /*state*/) {}
    virtual void onPolicyChange(const Policy& /*before*/) {}
    /// See Context::wakeBy().
    virtual void onTick() {}

protected:
    void sendUp(Request request) { up_->onRequest(std::move(request)); }
    void sendUp(const Message& message) { up_->onClientMessage(message); }
    void sendDown(const Message& message) { down_->onServerMessage(message); }
    /// A client without a handshake hears of changes only through a subscription of its own.
    void announceNewTools()
    {
        if (context_.handshake)
            sendDown(Message::notification(Method::ToolsChanged));
    }

    Message refusalOf(const Message& request, const QString& why) const
    {
        return failureReply(request, QString("Bridgekeeper, for the MCP server %1: %2").arg(policy().server, why));
    }

    Context& context() const { return context_; }
    const Policy& policy() const { return context_.policy; }

private:
    Context& context_;
    Filter* up_ = nullptr;
    Filter* down_ = nullptr;
};

} // namespace bk
