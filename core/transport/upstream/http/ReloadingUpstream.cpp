#include "transport/upstream/http/ReloadingUpstream.h"

namespace bk {

ReloadingUpstream::ReloadingUpstream(std::unique_ptr<Upstream> transport, const Headers& headers,
                                     std::function<void()> reload)
    : transport_(std::move(transport)), headers_(headers), reload_(std::move(reload))
{
}

void ReloadingUpstream::open(Listener& listener)
{
    openedWith_ = headers_;
    UpstreamLayer::open(listener);
}

void ReloadingUpstream::send(const Outgoing& outgoing)
{
    sent_.insert_or_assign(outgoing.ticket, Sent{outgoing, headers_});
    transport_->send(outgoing);
}

void ReloadingUpstream::abandon(Ticket ticket)
{
    sent_.erase(ticket);
    transport_->abandon(ticket);
}

void ReloadingUpstream::close(std::function<void()> done)
{
    sent_.clear();
    openedWith_.reset();
    transport_->close(std::move(done));
}

void ReloadingUpstream::opened()
{
    openedWith_.reset();
    outer().opened();
}

void ReloadingUpstream::replied(Ticket ticket, const Message& reply)
{
    sent_.erase(ticket);
    outer().replied(ticket, reply);
}

void ReloadingUpstream::accepted(Ticket ticket)
{
    sent_.erase(ticket);
    outer().accepted(ticket);
}

void ReloadingUpstream::failed(Ticket ticket, const Failure& failure)
{
    const auto sent = sent_.extract(ticket);
    if (sent && findsNewHeaders(failure, sent.mapped().headers))
        transport_->send(sent.mapped().outgoing);
    else
        outer().failed(ticket, failure);
}

void ReloadingUpstream::lost(const Failure& failure)
{
    const auto refused = std::exchange(openedWith_, std::nullopt);
    if (refused && findsNewHeaders(failure, *refused))
        transport_->open(*this);
    else
        outer().lost(failure);
}

bool ReloadingUpstream::findsNewHeaders(const Failure& failure, const Headers& refused)
{
    if (!failure.isUnauthenticated())
        return false;
    reload_();
    return headers_ != refused;
}

} // namespace bk
