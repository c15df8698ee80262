// Stands in front of an HTTP transport, which sends the vault's token. A message whose token is turned down is sent
// once more after a refresh. When that cannot help it fails with NeedsLogin, and the Session decides about a browser.
#pragma once

#include "transport/oauth/Authenticator.h"
#include "transport/upstream/UpstreamLayer.h"

#include <map>

namespace bk::auth {

class AuthorizedUpstream final : public UpstreamLayer {
public:
    /// The authenticator must outlive this.
    AuthorizedUpstream(Authenticator& authenticator, std::unique_ptr<Upstream> transport);

    void open(Listener& listener) override;
    void send(const Outgoing& outgoing) override;
    void abandon(Ticket ticket) override;
    void close(std::function<void()> done) override;
    void hint(Hint hint) override;

private:
    struct Attempt {
        QByteArray authorization;
        bool hasRefreshed = false;
    };
    struct Pending {
        Outgoing outgoing;
        Attempt attempt;
        /// Lives while the message waits for a token.
        std::unique_ptr<QObject> wait;
    };

    Upstream& inner() const override { return *transport_; }
    void replied(Ticket ticket, const Message& reply) override;
    void accepted(Ticket ticket) override;
    void failed(Ticket ticket, const Failure& failure) override;
    void lost(const Failure& failure) override;

    void reloadCredentials();
    void openTransport(const Refresher::Outcome& token);
    void dispatch(Ticket ticket, const Refresher::Outcome& token);
    void recover(Attempt& attempt, const Failure& refusal, QObject* context, const Refresher::Done& done);
    Failure requireSignIn(const SignInRequest& request, Failure refusal);

    Authenticator& authenticator_;
    Vault& vault_;
    std::unique_ptr<Upstream> transport_;
    /// Only messages that carry a token are kept, so a server that needs none pays nothing.
    std::map<Ticket, Pending> pending_;
    Attempt opening_;
    /// Lives from open() to close().
    std::unique_ptr<QObject> session_;
    /// The one that this upstream session belongs to.
    QByteArray account_;
    SignInRequest signInRequest_;
    /// How the server put it.
    QString signInReason_;
};

} // namespace bk::auth
