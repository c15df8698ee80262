// Doing without the server: answers in its place while it is absent or slow, and while --lazy or --idle-stop let it
// doze.
#include "relay/session/Session.h"

namespace bk {
namespace {

constexpr Duration placeholderDelay = 20s;
/// Some older servers never answer a probe for revision 2026-07-28.
constexpr Duration probeSilence = 5s;

} // namespace

/// Answers a handshake, probe or list for a server that is absent or slow. Returns whether the call is gone.
bool Session::standIn(Call& call)
{
    const Method method = call.message.method();
    if (!call.awaitsReply() || !Listings::covers(method))
        return false;
    const bool isSent = call.phase == Phase::Sent;
    const auto hasWaited = [&](Duration patience) {
        const bool over = now_ >= call.received + patience;
        if (!over)
            wakeBy(call.received + patience);
        return over;
    };
    const bool isAbsent = !isSent && (isDown() || hasStoodIn_);
    if (!isAbsent && !hasWaited(slowness))
        return false;

    Json result = listings_.recall(call.message);
    if (!result && method == Method::Discover) {
        if (!isAbsent && !hasWaited(probeSilence))
            return false;
        withdraw(call, {});
        refuse(call.ticket, Verdict::gaveUp("it did not answer server/discover"));
        return true;
    }
    // An empty list in place of a known one would take the client's tools away.
    const bool mayBeEmpty = call.phase == Phase::Waiting && replay_.hasHandshake() && !call.message.param("cursor")
                            && (method == Method::Initialize || hasStoodIn_ || !enabled_);
    if (!result && mayBeEmpty && (!enabled_ || hasPlaceholder_ || hasWaited(placeholderDelay))) {
        result = Listings::placeholder(call.message, config_.server);
        hasPlaceholder_ = hasPlaceholder_ || method == Method::Initialize;
    }
    if (!result)
        return false;

    withdraw(call, {});
    hasStoodIn_ = hasStoodIn_ || link_ != Link::Ready;
    relistAt_ = now_;
    const Call answered = calls_.take(call.ticket);
    deliver(answered, Message::reply(answered.message.id(), result));
    return true;
}

void Session::relist()
{
    if (relistAt_ == never || !canSend())
        return;
    if (now_ < relistAt_)
        return wakeBy(relistAt_);
    relistAt_ = never;
    for (const Message& request : listings_.requestsShown())
        sendOwn(Purpose::Relist, request.withId(ownId()));
}

bool Session::isDozing() const
{
    return link_ == Link::Idle && enabled_ && (config_.isLazy || hasStoppedIdle_);
}

/// Returns whether the message has been dealt with, and so need not wake the server.
bool Session::answerDozing(const Message& message)
{
    if (!isDozing())
        return false;
    if (!message.isRequest())
        return true;
    if (message.method() == Method::SetLevel && replay_.hasHandshake()) {
        replay_.record(message);
        host_.toClient(Message::reply(message.id(), "{}"_json));
        return true;
    }
    if (!Listings::covers(message.method()))
        return false;
    if (message.method() == Method::Initialize)
        listings_.begin(message.params());
    const auto reply = listings_.freshReply(message);
    if (!reply)
        return false;
    if (message.method() == Method::Initialize)
        replay_.begin(message);
    deliver({.message = message}, *reply);
    return true;
}

void Session::stopWhenIdle()
{
    // A subscriber is waiting for news, which a stopped server cannot give.
    if (config_.idleStop == 0ms || link_ != Link::Ready || goal_ != Goal::Run || !calls_.isEmpty()
        || replay_.hasSubscriptions()) {
        idleSince_ = never;
        return;
    }
    idleSince_ = std::min(idleSince_, now_);
    if (now_ < idleSince_ + config_.idleStop)
        return wakeBy(idleSince_ + config_.idleStop);
    hasStoppedIdle_ = true;
    closeUpstream(Link::Idle);
}

} // namespace bk
