// Waiting for the user to sign in. When the handshake is turned down, calls wait in the buffer as in any outage.
// When only a call is, it rests by itself and the others go on.
#include "relay/session/Session.h"

namespace bk {

void Session::noteNeedsLogin(const Failure& failure)
{
    needsLogin_ = true;
    lastError_ = failure.detail;
}

void Session::linkNeedsLogin(const Failure& failure)
{
    noteNeedsLogin(failure);
    if (std::exchange(hasJustSignedIn_, false))
        return refuseWaiting(Verdict::failed(failure));
    for (const Ticket ticket : calls_.buffer())
        signInFor(*calls_.find(ticket));
}

void Session::awaitSignIn(Call& call)
{
    call.awaitsSignIn = true;
    rest(call, call.received + config_.maxWait - now_);
    signInFor(call);
}

/// Only a request that someone waits for may open a browser. A `connect` replays and lists under ids of its own.
void Session::signInFor(const Call& call)
{
    if (call.awaitsReply() && !call.history.isEndless && !hurried_
        && !call.message.id().toString().starts_with(ownIdPrefix))
        upstream_->signIn();
}

void Session::signInEnded(const Result<>& outcome)
{
    handle([this, outcome] {
        if (!needsLogin_)
            return;
        const bool isLinkWaiting = link_ == Link::Backoff || link_ == Link::Opening;
        if (!outcome) {
            lastError_ = outcome.error();
            if (isLinkWaiting)
                refuseWaiting(signInVerdict());
        } else if (isLinkWaiting) {
            hasJustSignedIn_ = true;
            connect();
        } else {
            relistAt_ = now_;
        }
        for (const Ticket ticket : calls_.where(&Call::awaitsSignIn)) {
            Call& call = *calls_.find(ticket);
            call.awaitsSignIn = false;
            if (outcome && now_ < call.due)
                dispatch(call);
            else if (!standIn(call))
                refuse(ticket, signInVerdict());
        }
        if (outcome && !isLinkWaiting)
            noteAccess();
    });
}

/// A step-up that the user has let pass does not spoil a session in which other calls succeed.
void Session::noteAccess()
{
    if (needsLogin_ && link_ == Link::Ready && !calls_.any(&Call::awaitsSignIn)) {
        needsLogin_ = false;
        lastError_.clear();
    }
}

} // namespace bk
