// The downstream of a relay that only shows whether its server is up. It shakes hands, and says nothing more.
#pragma once

#include "base/protocol/Revision.h"
#include "relay/Downstream.h"

namespace bk {

class NoClient final : public Downstream {
public:
    void open(Listener& listener) override { listener.notified(revision::ownHandshake()); }
    void send(const Message& /*message*/) override {}
    void close(std::function<void()> done) override { done(); }
};

} // namespace bk
