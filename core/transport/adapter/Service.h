// What the adapter needs of a transport to a plain JSON-RPC service.
#pragma once

#include "relay/Upstream.h"
#include "transport/adapter/Manifest.h"

namespace bk {

/// Its functions mean what those of Upstream do. A call ends in answered() or failed(), and a check in accepted()
/// or failed(), unless it is abandoned first.
class Service {
public:
    class Listener {
    public:
        virtual ~Listener() = default;
        virtual void opened() = 0;
        virtual void lost(const Failure& failure) = 0;
        /// The service keeps no copy, so that a large reply can be freed before its successor moves on.
        virtual void answered(Ticket ticket, Message reply) = 0;
        virtual void accepted(Ticket ticket) = 0;
        virtual void failed(Ticket ticket, const Failure& failure) = 0;
    };

    virtual ~Service() = default;

    /// Ends in opened() only once the service is known to be there.
    virtual void open(Listener& listener) = 0;
    virtual void call(Ticket ticket, const RpcCall& call, bool isSafe) = 0;
    /// Finds out whether the service is still there, without calling any of its methods.
    virtual void check(Ticket ticket) = 0;
    virtual void abandon(Ticket ticket) = 0;
    virtual void close() = 0;
    virtual void setPaused(bool paused) = 0;
    virtual void refreshConnections() {}
};

/// The ticket is the request's id, so no id of a client's reaches the service.
Json requestFor(Ticket ticket, const RpcCall& call);

/// The code, message and data of a service's error, with secrets masked.
QString describeServiceError(const Json& error);

} // namespace bk
