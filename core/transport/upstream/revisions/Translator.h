// Lets a client that shakes hands use a server of the stateless revision, and gives any client's requests to such a
// server the care that it needs. The server's revision is found anew for each upstream session. Between a client and
// a server that both shake hands, every message passes untouched.
#pragma once

#include "transport/upstream/UpstreamLayer.h"
#include "transport/upstream/revisions/Subscription.h"

#include <map>
#include <set>

namespace bk {

class Translator final : public UpstreamLayer {
public:
    Translator(std::unique_ptr<Upstream> inner, Duration retryInterval);

    void open(Listener& listener) override;
    void send(const Outgoing& outgoing) override;
    void abandon(Ticket ticket) override;
    void close(std::function<void()> done) override;
    void hint(Hint hint) override;

    /// Whether the handshake of this upstream session found a stateless server.
    bool translates() const { return translates_; }

private:
    /// A request that goes to the server in another form, or in several.
    struct Translation {
        enum class Stage { Handshake, Discovery, Sent, Asking, Relisting };

        Stage stage;
        Message request;
        bool isSafe = true;
        /// The request as it was last sent, but for a list in between.
        Message sent;
        /// The ticket of what is with the server now. The first is the request's own.
        Ticket sentAs = noTicket;
        /// For Discovery: how the handshake was turned away.
        std::optional<Failure> refusal;
        /// For Asking: the server's key for each open question, by the question's id, and what the retry carries.
        std::map<std::string, std::string> questions;
        std::vector<Json::Member> answers;
        Json requestState;
        int rounds = 0;
        int listPages = 0;
    };
    using Stage = Translation::Stage;

    Upstream& inner() const override { return *inner_; }
    void replied(Ticket sentAs, const Message& reply) override;
    void failed(Ticket sentAs, const Failure& failure) override;
    void received(const Message& message, Ticket origin) override;
    void lost(const Failure& failure) override;

    void translate(const Outgoing& outgoing);
    void forward(Ticket ticket, Translation& translation, const Message& request);
    void sendAs(Ticket ticket, Translation& translation, const Outgoing& outgoing);
    Ticket ownerOf(Ticket sentAs) const;
    void discover(Ticket ticket, Translation& translation, const Failure& refusal);
    void discovered(Ticket ticket, const Message& reply);
    void relist(Ticket ticket, Translation& translation, const Json& cursor);
    void ask(Ticket ticket, Translation& translation, const Json::Members& result);
    void takeAnswer(const Message& answer);
    void retryWithAnswers(Ticket ticket, Translation& translation);
    void finish(Ticket ticket, const Message& reply);
    void fail(Ticket ticket, Failure failure);
    Translation take(Ticket ticket);

    Message stamped(const Message& request) const;

    std::unique_ptr<Upstream> inner_;
    Subscription subscription_;
    std::map<Ticket, Translation> translations_;
    /// The request that each later message of a translation belongs to.
    std::map<Ticket, Ticket> owners_;
    /// What stands in for the handshake in each request: made from the client's, or seen in its own requests.
    Json meta_;
    bool isClientStateless_ = false;
    bool translates_ = false;
};

} // namespace bk
