#include "relay/session/SignInWait.h"

namespace bk {
namespace {

bool isAwaitingSignIn(const Call& call)
{
    return call.phase == Call::Phase::AwaitingSignIn;
}

} // namespace

void SignInWait::askForBufferedCalls()
{
    queue_.forEach(isBuffered, [this](const Call& call) { dispatcher_.askForSignIn(call); });
}

bool SignInWait::end(const Result<>& outcome)
{
    if (!connection_.needsSignIn())
        return false;
    const bool isConnecting = connection_.isConnecting();
    if (!outcome)
        connection_.setError({ErrorCode::NeedsLogin, outcome.error()});
    if (isConnecting && outcome)
        connection_.reopen({.followsSignIn = true});
    else if (isConnecting)
        dispatcher_.failBuffered(dispatcher_.signInError());

    queue_.forEach(isAwaitingSignIn, [&](Call& call) {
        if (outcome && context_.now() < call.due)
            dispatcher_.dispatch(call);
        else
            dispatcher_.fail(call, dispatcher_.signInError());
    });
    if (outcome)
        noteSuccess();
    return outcome && !isConnecting;
}

void SignInWait::noteSuccess()
{
    if (connection_.needsSignIn() && connection_.is<Connection::Ready>() && !queue_.any(isAwaitingSignIn))
        connection_.setError({});
}

} // namespace bk
