// Remembers the server's handshake and lists, answers with them while the server is stopped, absent or slow, and
// tells the client when a list that it has read has changed.
#pragma once

#include "relay/Filter.h"
#include "relay/filters/catalogue/Listings.h"

namespace bk {

class CatalogueFilter final : public Filter {
public:
    explicit CatalogueFilter(Context& context) : Filter(context), listings_(context) {}

    void onRequest(Request request) override;
    void onServerState(const ServerState& state) override;
    void onTick() override;

private:
    using Status = ServerState::Status;

    /// A client's request, and the copy of it that has gone to the server.
    struct Waiting {
        Request request;
        Request::Handle copy;
    };

    void forward(Request request);
    void serverReplied(int number, Reply& reply);
    std::optional<Reply> replyWithoutServer(const Request& request);
    void answer(Request request, Reply reply);
    void listAgain();

    Listings listings_;
    ServerState server_;
    std::map<int, Waiting> waiting_;
    int lastNumber_ = 0;
    Instant listAgainAt_ = never;
    /// What the client has been given in the server's place since that was last up.
    enum class Substitute { None, Remembered, EmptyHandshake } substitute_ = Substitute::None;
};

} // namespace bk
