// A JSON-RPC service over HTTP: one POST for each call.
#pragma once

#include "transport/adapter/Service.h"
#include "transport/upstream/http/RemoteServer.h"

#include <map>

namespace bk {

class HttpService final : public Service {
public:
    /// `limit` is the most bytes that one reply may have.
    HttpService(RemoteServer server, qsizetype limit) : server_(std::move(server)), limit_(limit) {}

    void open(Listener& listener) override;
    void call(Ticket ticket, const RpcCall& call, bool isSafe) override;
    void check(Ticket ticket) override;
    void abandon(Ticket ticket) override;
    void close() override;
    void setPaused(bool paused) override;
    void refreshConnections() override { server_.client.distrustConnections(); }

private:
    void checked(Ticket ticket, const std::optional<Failure>& failure);
    void finish(Ticket ticket, HttpTransfer& transfer);

    RemoteServer server_;
    qsizetype limit_;
    Listener* listener_ = nullptr;
    std::map<Ticket, std::unique_ptr<HttpTransfer>> calls_;
    /// That of open() has noTicket.
    std::map<Ticket, std::unique_ptr<HttpTransfer>> checks_;
    bool paused_ = false;
};

} // namespace bk
