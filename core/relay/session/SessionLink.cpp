// The link to the server: opening, the handshake's steps, outages and giving up.
#include "relay/session/Session.h"

namespace bk {
namespace {

QString describeError(const Json& error)
{
    constexpr qsizetype longest = 500;
    return QString("it refused the handshake: %1").arg(error["message"].toText().left(longest));
}

} // namespace

void Session::connect()
{
    if (!enabled_)
        return;
    leaveReady(Link::Opening);
    reconnection_.noteAttempt(now_);
    if (isEstablished_ && upstream_->mayResume()) {
        steps_ = {Message::request(ownId(), Method::Ping)};
        return nextStep();
    }
    endUpstreamSession();
    upstream_->open(*this);
}

void Session::opened()
{
    handle([this] {
        if (link_ != Link::Opening || std::exchange(isOpen_, true))
            return;
        beginSteps();
    });
}

void Session::lost(const Failure& failure)
{
    handle([this, failure] {
        if (failure.cause != Cause::SessionInDoubt)
            interrupt(failure);
        else if (link_ == Link::Ready)
            sendPing(Purpose::Check);
    });
}

void Session::beginSteps()
{
    leaveReady(Link::Opening);
    steps_ = replay_.steps();
    roots_.beginSession(listings_.asksForRoots());
    // Without a handshake, only an answer shows that an outage is over.
    if (steps_.empty() && reconnection_.isInOutage())
        steps_ = {Message::request(ownId(), Method::Ping)};
    nextStep();
}

void Session::nextStep()
{
    if (steps_.empty())
        return becomeReady();
    const Message step = std::move(steps_.front());
    steps_.pop_front();
    const bool isAwaited = step.method() == Method::Initialize && calls_.find(handshake_) != nullptr;
    step_ = sendOwn(Purpose::Step, step.isRequest() && !isAwaited ? step.withId(ownId()) : step).ticket;
}

void Session::stepReplied(const Call& step, const Message& reply)
{
    if (step.message.method() == Method::Initialize) {
        if (reply.error())
            return stepFailed(step, {.detail = describeError(reply.error()), .reply = reply});
        listings_.learn(step.message, reply.result());
        if (calls_.find(handshake_) != nullptr)
            deliver(calls_.take(handshake_), reply);
    }
    nextStep();
}

void Session::stepFailed(const Call& step, const Failure& failure)
{
    const Method method = step.message.method();
    const Cause cause = failure.cause;
    const bool isRefusal = (cause == Cause::Rejected && failure.status < 500) || cause == Cause::SessionInDoubt;
    if (method == Method::Ping && (isRefusal || cause == Cause::SessionLost)) {
        // The server is back, but not with the session that we hoped to resume.
        if (!std::exchange(isEstablished_, false) || !replay_.hasHandshake())
            return nextStep();
        lostEpoch_ = epoch_;
        return connect();
    }
    if (method != Method::Initialize && method != Method::Ping && (isRefusal || cause == Cause::Rejected))
        return nextStep();
    if (Call* awaited = calls_.find(handshake_);
        awaited != nullptr && method == Method::Initialize && (isRefusal || cause == Cause::Unauthorized)) {
        // The client may do better with another handshake, so it hears the server's words.
        report(*awaited, failure);
        refuseWaiting(Verdict::failed(failure));
        replay_.clear();
        lastError_ = failure.detail;
        return closeUpstream(Link::Idle);
    }
    isEstablished_ = isEstablished_ && cause != Cause::Rejected;
    interrupt(failure);
}

void Session::becomeReady()
{
    const bool isNew = !std::exchange(isEstablished_, true);
    link_ = Link::Ready;
    hasStoodIn_ = hasPlaceholder_ = needsLogin_ = hasJustSignedIn_ = false;
    wasProbed_ = wasProbed_ && !replay_.hasHandshake();
    lastError_.clear();
    reconnection_.end();
    breaker_.serverReturned(now_);
    if (isNew) {
        relistAt_ = now_;
        roots_.noteReady(now_);
    }
    if (replay_.hasHandshake())
        upstream_->established();
}

void Session::interrupt(const Failure& failure)
{
    if (failure.cause == Cause::SessionLost && isEstablished_)
        lostEpoch_ = epoch_;
    if (link_ != Link::Opening && link_ != Link::Ready) {
        isEstablished_ = isEstablished_ && failure.cause != Cause::SessionLost;
        return;
    }
    if (failure.cause == Cause::Misconfigured)
        return giveUp(failure.detail);
    if (failure.cause == Cause::Unauthorized)
        refuseWaiting(Verdict::failed(failure));
    needsLogin_ = false;
    if (failure.cause == Cause::NeedsLogin)
        linkNeedsLogin(failure);

    if (failure.cause == Cause::SessionLost && std::exchange(isEstablished_, false) && goal_ != Goal::HandBack)
        return connect();
    if (failure.cause == Cause::Crashed) {
        isEstablished_ = false;
        // Some older servers exit when they are probed for revision 2026-07-28. That is an answer, not a crash.
        if (std::exchange(wasProbed_, false))
            return connect();
    }
    lastError_ = failure.detail;
    reconnection_.noteFailure(now_, failure) ? backOff() : connect();
}

void Session::backOff()
{
    leaveReady(Link::Backoff);
    if (!isEstablished_ || !upstream_->mayResume())
        endUpstreamSession();
    for (const Ticket ticket : calls_.where(&Call::awaitsReply))
        standIn(*calls_.find(ticket));
}

void Session::giveUp(const QString& reason)
{
    lastError_ = reason;
    link_ = Link::Failed;
    for (const Ticket ticket : calls_.where(&Call::isClients)) {
        Call& call = *calls_.find(ticket);
        if (standIn(call))
            continue;
        withdraw(call, {});
        refuse(ticket, Verdict::gaveUp(reason));
    }
    closeUpstream(Link::Failed);
}

void Session::leaveReady(Link link)
{
    if (link_ != Link::Opening && link_ != Link::Backoff)
        unreadySince_ = now_;
    link_ = link;
    steps_.clear();
    if (calls_.find(step_) != nullptr)
        upstream_->abandon(calls_.take(step_).ticket);
}

void Session::endUpstreamSession()
{
    ++epoch_;
    isOpen_ = isEstablished_ = false;
    stateLoss_.noteSessionEnd(config_.serverHoldsState);
    withdrawQuestions();
}

void Session::closeUpstream(Link link)
{
    leaveReady(link);
    endUpstreamSession();
    reconnection_.end();
    upstream_->close({});
    for (const Ticket ticket : calls_.where([](const Call& call) { return call.phase != Phase::Waiting; })) {
        if (calls_.find(ticket)->isClients())
            refuse(ticket, Verdict::closing(lastError_));
        else
            calls_.take(ticket);
    }
}

void Session::settleLink()
{
    if (link_ != Link::Opening && link_ != Link::Backoff)
        return;
    if (config_.maxDisconnectedTime > 0ms) {
        const Instant limit = unreadySince_ + config_.maxDisconnectedTime;
        if (now_ >= limit) {
            const QString cause = lastError_.isEmpty() ? "it did not answer" : lastError_;
            return giveUp(QString("gave up after %1: %2").arg(formatDuration(config_.maxDisconnectedTime), cause));
        }
        wakeBy(limit);
    }
    if (link_ != Link::Backoff || (goal_ != Goal::Run && goal_ != Goal::End))
        return;
    const bool isAwaited =
        std::ranges::any_of(calls_.buffer(), [this](Ticket ticket) { return calls_.find(ticket)->awaitsReply(); });
    const Instant next = reconnection_.nextAttempt(isAwaited);
    if (now_ >= next)
        connect();
    else
        wakeBy(next);
}

} // namespace bk
