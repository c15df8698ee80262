// A JSON-RPC service on a TCP or Unix socket: one message on each line, and all calls on one connection.
#pragma once

#include "base/platform/Timer.h"
#include "base/protocol/LineStream.h"
#include "transport/adapter/Service.h"
#include "transport/http/HttpTransfer.h"
#include "transport/upstream/Outstanding.h"

namespace bk {

class SocketService final : public Service {
public:
    /// `limit` is the most bytes that one reply may have. `client` makes TCP connections, and is null for `unix`.
    SocketService(HttpClient* client, QUrl url, std::optional<RpcCall> login, qsizetype limit);

    void open(Listener& listener) override;
    void call(Ticket ticket, const RpcCall& call, bool isSafe) override;
    void check(Ticket ticket) override;
    void abandon(Ticket ticket) override { outstanding_.remove(ticket); }
    void close() override;
    void setPaused(bool paused) override;

private:
    void attach(std::unique_ptr<Stream> stream);
    void becomeOpen();
    void onBytes(std::string_view bytes);
    void onLine(Line& line);
    void onReply(Message reply);
    void onEnd();
    Failure tooLarge() const;
    /// `ofCalls` is the fate of the calls that had left.
    void closeSocket(const Failure& ofLink, const Failure& ofCalls = {});

    HttpClient* client_;
    QUrl url_;
    std::optional<RpcCall> login_;
    qsizetype limit_;
    Listener* listener_ = nullptr;
    std::unique_ptr<HttpTransfer> connector_;
    std::unique_ptr<LineStream> link_;
    Outstanding outstanding_;
    Timer openingTimer_;
    /// Set once the connection is made and the login accepted.
    std::optional<Instant> openedAt_;
    qsizetype unendedBytes_ = 0;
    bool hasReplied_ = false;
    bool isEnding_ = false;
    bool paused_ = false;
};

} // namespace bk
