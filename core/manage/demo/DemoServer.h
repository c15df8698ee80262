// A small Streamable HTTP MCP server to try things on. Its sessions live in memory, so a restart loses them,
// as a real server's does.
#pragma once

#include "base/protocol/Message.h"
#include "transport/server/HttpServer.h"

#include <QPointer>

#include <list>
#include <map>

namespace bk::demo {

class DemoServer {
public:
    DemoServer();

    /// Returns the server's URL. Port 0 takes any free one.
    Result<QUrl> listen(quint16 port);

private:
    struct Session {
        QByteArray id;
        QPointer<loopback::Exchange> events;
        /// Tool calls by idKey(), so that they can be cancelled.
        std::map<std::string, QPointer<loopback::Exchange>> calls;

        void endStreams();
    };
    using Sessions = std::list<Session>;

    void serve(loopback::Exchange& exchange);
    void post(loopback::Exchange& exchange);
    void initialize(const Message& request, loopback::Exchange& exchange);
    /// Refuses the request, and returns the end, when it names no live session.
    Sessions::iterator sessionOf(loopback::Exchange& exchange);

    /// The one used last comes first.
    Sessions sessions_;
    loopback::HttpServer http_;
};

} // namespace bk::demo
