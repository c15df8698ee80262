// Offers a JSON-RPC service as an MCP server. The link is up while the service is, but whatever the manifest can
// answer is answered at once, even during an outage.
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
    void send(Ticket ticket, const Message& message, bool isSafe, Duration waited) override;
    void abandon(Ticket ticket) override;
    void close(std::function<void()> done) override;
    void setPaused(bool paused) override { service_->setPaused(paused); }
    std::optional<Message> ownReplyTo(const Message& request) const override;
    std::optional<bool> mayRepeat(const Message& request) const override;
    void refreshConnections() override { service_->refreshConnections(); }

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
