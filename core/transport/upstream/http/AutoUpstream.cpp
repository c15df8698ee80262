#include "transport/upstream/http/AutoUpstream.h"

namespace bk {

void AutoUpstream::open(Listener& listener)
{
    preferStreamable();
    UpstreamLayer::open(listener);
}

void AutoUpstream::send(const Outgoing& outgoing)
{
    if (outgoing.message.method() == Method::Initialize)
        handshake_ = outgoing;
    current_->send(outgoing);
}

void AutoUpstream::abandon(Ticket ticket)
{
    if (ticket == handshake_.ticket && refusal_)
        preferStreamable();
    streamable_.abandon(ticket);
    sse_.abandon(ticket);
}

void AutoUpstream::close(std::function<void()> done)
{
    sse_.close({});
    preferStreamable();
    streamable_.close(std::move(done));
}

void AutoUpstream::setPaused(bool paused)
{
    streamable_.setPaused(paused);
    sse_.setPaused(paused);
}

void AutoUpstream::opened()
{
    if (std::exchange(refusal_, {}))
        sse_.send(handshake_);
    else
        outer().opened();
}

void AutoUpstream::failed(Ticket ticket, const Failure& failure)
{
    // A JSON-RPC error with 400 or 404 comes from a server that has understood the POST.
    const bool isTurnedAway =
        failure.status == 405 || ((failure.status == 400 || failure.status == 404) && !failure.reply);
    if (ticket != handshake_.ticket || current_ != &streamable_ || !isTurnedAway)
        return outer().failed(ticket, failure);
    refusal_ = failure;
    current_ = &sse_;
    sse_.open(*this);
}

void AutoUpstream::lost(const Failure& failure)
{
    const auto refusal = std::exchange(refusal_, {});
    if (!refusal)
        return outer().lost(failure);
    current_ = &streamable_;
    // When the stream is turned away too, the first answer says more.
    const bool isTurnedAway = failure.isRejection() || failure.status == 400 || failure.status == 404;
    outer().failed(handshake_.ticket, isTurnedAway ? *refusal : failure);
}

void AutoUpstream::preferStreamable()
{
    refusal_.reset();
    current_ = &streamable_;
    sse_.leave();
}

} // namespace bk
