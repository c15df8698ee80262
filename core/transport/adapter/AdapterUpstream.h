// Offers a JSON-RPC service as an MCP server, which is up while the service is.
#pragma once

#include "transport/adapter/Service.h"

#include <map>

namespace bk {

class AdapterUpstream final : public Upstream, private Service::Listener {
public:
    /// The manifest must outlive it.
    AdapterUpstream(const Manifest& manifest, std::unique_ptr<Service> service)
        : manifest_(manifest), service_(std::move(service))
    {
    }

    void open(Upstream::Listener& listener) override;
    void send(const Outgoing& outgoing) override;
    void abandon(Ticket ticket) override;
    void close(std::function<void()> done) override;
    void setPaused(bool paused) override { service_->setPaused(paused); }
    void hint(Hint hint) override;

private:
    void opened() override { listener_->opened(); }
    void lost(const Failure& failure) override { listener_->lost(failure); }
    void answered(Ticket ticket, Message reply) override;
    void accepted(Ticket ticket) override;
    void failed(Ticket ticket, const Failure& failure) override;

    const Manifest& manifest_;
    std::unique_ptr<Service> service_;
    Upstream::Listener* listener_ = nullptr;
    std::map<Ticket, Message> requests_;
};

} // namespace bk
