// Doing without the server while nobody needs it: --lazy and --idle-stop.
#include "session/Session.h"

namespace bk {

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
