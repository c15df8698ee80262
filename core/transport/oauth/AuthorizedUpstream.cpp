#include "transport/oauth/AuthorizedUpstream.h"

namespace bk::auth {

AuthorizedUpstream::AuthorizedUpstream(Authenticator& authenticator, std::unique_ptr<Upstream> transport)
    : authenticator_(authenticator), vault_(authenticator.vault()), transport_(std::move(transport))
{
}

void AuthorizedUpstream::open(Listener& listener)
{
    listenTo(listener);
    session_ = std::make_unique<QObject>();
    QObject::connect(&authenticator_, &Authenticator::signedIn, session_.get(), [this] {
        account_ = vault_.account();
        outer().signInEnded({});
    });
    QObject::connect(&authenticator_, &Authenticator::signInFailed, session_.get(), [this](const QString& why) {
        outer().signInEnded(fail(signInReason_.isEmpty() ? why : QString("%1; %2").arg(signInReason_, why)));
    });
    opening_ = {};
    authenticator_.refresher().prepare(session_.get(), [this](const auto& token) { openTransport(token); });
}

void AuthorizedUpstream::send(const Outgoing& outgoing)
{
    const Ticket ticket = outgoing.ticket;
    if (vault_.authorization().isEmpty())
        return transport_->send(outgoing);
    Pending& pending = pending_.insert_or_assign(ticket, Pending{outgoing}).first->second;
    if (!authenticator_.refresher().isBehind())
        return dispatch(ticket, {});
    pending.wait = std::make_unique<QObject>();
    authenticator_.refresher().prepare(pending.wait.get(),
                                       [this, ticket](const auto& token) { dispatch(ticket, token); });
}

void AuthorizedUpstream::abandon(Ticket ticket)
{
    pending_.erase(ticket);
    transport_->abandon(ticket);
}

void AuthorizedUpstream::close(std::function<void()> done)
{
    session_.reset();
    pending_.clear();
    if (!done)
        return transport_->close({});
    transport_->close([this, done = std::move(done)] { authenticator_.refresher().whenSaved(done); });
}

void AuthorizedUpstream::hint(Hint hint)
{
    if (hint == Hint::SignInWanted)
        authenticator_.signIn(signInRequest_);
    else if (hint == Hint::CredentialsChanged)
        reloadCredentials();
    else
        transport_->hint(hint);
}

void AuthorizedUpstream::reloadCredentials()
{
    if (!session_)
        return;
    authenticator_.refresher().prepare(session_.get(), [this](const Refresher::Outcome& token) {
        if (!token || std::exchange(account_, vault_.account()) == vault_.account())
            return;
        outer().lost(Failure::refused(ErrorCode::SessionLost, "the user has signed in or out"));
        if (!vault_.authorization().isEmpty())
            outer().signInEnded({});
    });
}

void AuthorizedUpstream::replied(Ticket ticket, const Message& reply)
{
    if (pending_.erase(ticket) > 0)
        authenticator_.noteSuccess();
    outer().replied(ticket, reply);
}

void AuthorizedUpstream::accepted(Ticket ticket)
{
    pending_.erase(ticket);
    outer().accepted(ticket);
}

void AuthorizedUpstream::failed(Ticket ticket, const Failure& failure)
{
    const auto challenge = Challenge::from(failure.status, failure.challenge);
    const auto found = pending_.find(ticket);
    if (!challenge || found == pending_.end()) {
        pending_.erase(ticket);
        return outer().failed(ticket, challenge ? requireSignIn({*challenge}, failure) : failure);
    }
    Pending& pending = found->second;
    pending.wait = std::make_unique<QObject>();
    recover(pending.attempt, failure, pending.wait.get(),
            [this, ticket](const auto& token) { dispatch(ticket, token); });
}

/// HTTP+SSE meets the refusal as it opens its stream.
void AuthorizedUpstream::lost(const Failure& failure)
{
    if (!session_ || !Challenge::from(failure.status, failure.challenge))
        return outer().lost(failure);
    recover(opening_, failure, session_.get(), [this](const auto& token) { openTransport(token); });
}

void AuthorizedUpstream::openTransport(const Refresher::Outcome& token)
{
    if (!token)
        return outer().lost(token.error());
    account_ = vault_.account();
    opening_.authorization = vault_.authorization();
    transport_->open(*this);
}

void AuthorizedUpstream::dispatch(Ticket ticket, const Refresher::Outcome& token)
{
    if (!token) {
        pending_.erase(ticket);
        return outer().failed(ticket, token.error());
    }
    Pending& pending = pending_.at(ticket);
    pending.attempt.authorization = vault_.authorization();
    // The transport may end the message before it returns.
    transport_->send(Outgoing(pending.outgoing));
}

void AuthorizedUpstream::recover(Attempt& attempt, const Failure& refusal, QObject* context,
                                 const Refresher::Done& done)
{
    const SignInRequest request{Challenge::from(refusal.status, refusal.challenge).value_or(Challenge()),
                                attempt.authorization};
    if (!vault_.authorization().isEmpty() && vault_.authorization() != request.rejected)
        return done({});
    if (request.challenge.wantsMoreScope || std::exchange(attempt.hasRefreshed, true))
        return done(std::unexpected(requireSignIn(request, refusal)));
    authenticator_.refresher().replace(request.rejected, context, [=, this](const Refresher::Outcome& token) {
        if (token || token.error().code != ErrorCode::NeedsLogin)
            return done(token);
        Failure explained = refusal;
        if (!token.error().detail.isEmpty())
            explained.detail = token.error().detail;
        done(std::unexpected(requireSignIn(request, explained)));
    });
}

Failure AuthorizedUpstream::requireSignIn(const SignInRequest& request, Failure refusal)
{
    const QStringList& asked = vault_.credentials().scopes;
    const bool wouldGainNothing = request.challenge.wantsMoreScope && !request.rejected.isEmpty()
                                  && unionOf(asked, request.challenge.scopes).size() == asked.size();
    if (wouldGainNothing)
        return refusal;
    if (!request.challenge.wantsMoreScope && authenticator_.isTokenUntried())
        refusal.detail += " (a provider such as Auth0 needs --authorize-param audience=URI, or another --resource)";
    signInRequest_ = request;
    signInReason_ = refusal.detail;
    refusal.delivery = Delivery::Refused;
    refusal.code = ErrorCode::NeedsLogin;
    refusal.reply.reset();
    return refusal;
}

} // namespace bk::auth
