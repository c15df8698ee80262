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
    void send(Ticket ticket, const Message& message, bool isSafe, Duration waited) override
    {
        inner().send(ticket, message, isSafe, waited);
    }
    void abandon(Ticket ticket) override { inner().abandon(ticket); }
    void close(std::function<void()> done) override { inner().close(std::move(done)); }
    void setPaused(bool paused) override { inner().setPaused(paused); }
    std::optional<Message> ownReplyTo(const Message& request) const override { return inner().ownReplyTo(request); }
    std::optional<bool> mayRepeat(const Message& request) const override { return inner().mayRepeat(request); }
    void established() override { inner().established(); }
    bool mayResume() const override { return inner().mayResume(); }
    void refreshConnections() override { inner().refreshConnections(); }
    void signIn() override { inner().signIn(); }
    void reloadCredentials() override { inner().reloadCredentials(); }
    void hurry() override { inner().hurry(); }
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
