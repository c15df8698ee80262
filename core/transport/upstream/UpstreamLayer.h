// An Upstream that stands in front of another, and passes on whatever it does not override.
#pragma once

#include "relay/Upstream.h"

namespace bk {

class UpstreamLayer : public Upstream, protected Upstream::Listener {
public:
    using Listener = Upstream::Listener;

    void open(Listener& listener) override
    {
        listener_ = &listener;
        inner().open(*this);
    }
    void send(const Outgoing& outgoing) override { inner().send(outgoing); }
    void abandon(Ticket ticket) override { inner().abandon(ticket); }
    void close(std::function<void()> done) override { inner().close(std::move(done)); }
    void setPaused(bool paused) override { inner().setPaused(paused); }
    void hint(Hint hint) override { inner().hint(hint); }
    bool mayResume() const override { return inner().mayResume(); }
    std::optional<qint64> pid() const override { return inner().pid(); }

protected:
    virtual Upstream& inner() const = 0;
    /// For a layer whose open() has something to do first.
    void listenTo(Listener& listener) { listener_ = &listener; }
    Listener& outer() const { return *listener_; }

    void opened() override { outer().opened(); }
    void replied(Ticket ticket, const Message& reply) override { outer().replied(ticket, reply); }
    void accepted(Ticket ticket) override { outer().accepted(ticket); }
    void failed(Ticket ticket, const Failure& failure) override { outer().failed(ticket, failure); }
    void received(const Message& message, Ticket origin) override { outer().received(message, origin); }
    void lost(const Failure& failure) override { outer().lost(failure); }
    void signInEnded(const Result<>& outcome) override { outer().signInEnded(outcome); }

private:
    Listener* listener_ = nullptr;
};

} // namespace bk
