// Has the user's headers read again when the server answers 401. If they have changed, the message is sent once more.
#pragma once

#include "base/settings/Headers.h"
#include "transport/upstream/UpstreamLayer.h"

#include <map>

namespace bk {

class ReloadingUpstream final : public UpstreamLayer {
public:
    /// `transport` sends `headers`, which `reload` replaces and which must outlive this.
    ReloadingUpstream(std::unique_ptr<Upstream> transport, const Headers& headers, std::function<void()> reload);

    void open(Listener& listener) override;
    void send(const Outgoing& outgoing) override;
    void abandon(Ticket ticket) override;
    void close(std::function<void()> done) override;

private:
    struct Sent {
        Outgoing outgoing;
        Headers headers;
    };

    Upstream& inner() const override { return *transport_; }
    void opened() override;
    void replied(Ticket ticket, const Message& reply) override;
    void accepted(Ticket ticket) override;
    void failed(Ticket ticket, const Failure& failure) override;
    void lost(const Failure& failure) override;

    bool findsNewHeaders(const Failure& failure, const Headers& refused);

    std::unique_ptr<Upstream> transport_;
    const Headers& headers_;
    std::function<void()> reload_;
    /// The messages that are on their first attempt.
    std::map<Ticket, Sent> sent_;
    /// Set during the first attempt to open. HTTP+SSE meets the refusal there.
    std::optional<Headers> openedWith_;
};

} // namespace bk
