// Takes the place of an upstream that cannot be made. Each session fails at once, with the reason.
#pragma once

#include "relay/Upstream.h"

namespace bk {

class BrokenUpstream final : public Upstream {
public:
    explicit BrokenUpstream(Error error) : error_(std::move(error)) {}

    void open(Listener& listener) override { listener.lost(Failure::permanent(error_)); }
    void send(const Outgoing& /*outgoing*/) override {}
    void abandon(Ticket /*ticket*/) override {}
    void setPaused(bool /*paused*/) override {}
    void close(std::function<void()> done) override
    {
        if (done)
            done();
    }

private:
    Error error_;
};

} // namespace bk
