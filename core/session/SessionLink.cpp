// The link to the server: opening, the handshake's steps, outages and giving up.
#include "session/Session.h"

namespace bk {
namespace {

/// A restarting server refuses at no cost to itself, so a waiting request may ask often.
constexpr Duration knockInterval = 250ms;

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
    attemptedAt_ = now_;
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
    // Without a handshake, only an answer shows that an outage is over.
    if (steps_.empty() && inOutage_)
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
    inOutage_ = hasStoodIn_ = hasPlaceholder_ = needsLogin_ = hasJustSignedIn_ = false;
    wasProbed_ = wasProbed_ && !replay_.hasHandshake();
    retryAt_ = {};
    lastError_.clear();
    backoff_.reset();
    breaker_.serverReturned(now_);
    if (isNew)
        relistAt_ = now_;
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
        ++crashes_;
        lastError_ = failure.detail;
        const Duration delay = restarts_.afterCrash(now_ - attemptedAt_);
        return delay == 0ms ? connect() : beginOutage(failure, now_ + delay, restarts_.attempt());
    }
    // A knock comes before its backoff step, and does not use it up.
    const Instant retryAt = now_ < retryAt_ ? retryAt_ : now_ + backoff_.next();
    beginOutage(failure, std::max(retryAt, now_ + failure.retryAfter), backoff_.attempt());
}

void Session::beginOutage(const Failure& failure, Instant retryAt, int attempt)
{
    leaveReady(Link::Backoff);
    inOutage_ = true;
    // Refused credentials empty the buffer, so each new call knocks once and hears the answer at once.
    mayKnock_ = failure.cause == Cause::Refused || failure.cause == Cause::Unauthorized;
    attemptedAt_ = now_;
    retryAt_ = retryAt;
    attempt_ = attempt;
    lastError_ = failure.detail;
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
    isNoteDue_ = isNoteDue_ || (std::exchange(hasServedCalls_, false) && config_.serverHoldsState);
    withdrawQuestions();
}

void Session::closeUpstream(Link link)
{
    leaveReady(link);
    endUpstreamSession();
    inOutage_ = false;
    retryAt_ = {};
    backoff_.reset();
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
    const bool knocks = mayKnock_ && std::ranges::any_of(calls_.buffer(), [this](Ticket ticket) {
                            return calls_.find(ticket)->awaitsReply();
                        });
    const Instant next = knocks ? std::min(retryAt_, attemptedAt_ + knockInterval) : retryAt_;
    if (now_ >= next)
        connect();
    else
        wakeBy(next);
}

} // namespace bk
