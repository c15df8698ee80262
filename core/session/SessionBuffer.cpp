// Waiting: the buffer, deadlines, the breaker's probes, and answers on behalf of an absent server.
#include "session/Session.h"

namespace bk {
namespace {

constexpr size_t mostBufferedLines = 64;
constexpr qsizetype mostBufferedBytes = 128 << 20;
/// A server that takes longer than this counts as absent.
constexpr Duration slowness = 2s;
constexpr Duration placeholderDelay = 20s;
/// Some older servers never answer a probe for revision 2026-07-28.
constexpr Duration probeSilence = 5s;
/// A session with no call to try would close the breaker on a ping alone, so it lets the others probe first.
constexpr Duration idleProbeDelay = 100ms;

} // namespace

void Session::dispatch(Call& call)
{
    const Ticket ticket = call.ticket;
    // A server may ask something before it finishes the handshake, or a call that a restart waits for.
    const bool isAnswer = call.message.isResponse() && isOpen_ && link_ != Link::Backoff;
    if (isAnswer || (canSend() && calls_.buffer().empty() && ticket != handshake_)) {
        if (call.message.isResponse() && call.epoch != epoch_) {
            calls_.take(ticket);
            return;
        }
        send(call);
        standIn(call);
    } else {
        hold(call);
    }
}

void Session::hold(Call& call)
{
    calls_.setPhase(call, Phase::Waiting, call.history.isEndless ? never : call.received + config_.maxWait);
    wakeBy(call.due);
    if (standIn(call))
        return;
    if (link_ == Link::Failed)
        return refuse(call.ticket, Verdict::gaveUp(lastError_));
    if (needsLogin_ && link_ == Link::Backoff)
        signInFor(call);
    if (call.awaitsReply() && !call.mayHaveRun && !std::exchange(call.isAnnouncedAsHeld, true))
        host_.heldChanged(call.message.id(), true);
}

/// Sends a waiting call, unless it is overdue or its client could not be told that it is no longer held.
void Session::release(Call& call)
{
    if (now_ >= call.due)
        return expire(call);
    if (call.message.isResponse() && call.epoch != epoch_) {
        calls_.take(call.ticket);
        return;
    }
    if (std::exchange(call.isAnnouncedAsHeld, false))
        host_.heldChanged(call.message.id(), false);
    if (!paused_)
        send(call);
}

void Session::rest(Call& call, Duration delay)
{
    calls_.setPhase(call, Phase::Resting, now_ + delay);
    wakeBy(call.due);
}

void Session::expire(Call& call)
{
    switch (call.phase) {
    case Phase::Waiting:
        return refuse(call.ticket, needsLogin_ ? signInVerdict() : Verdict::waitedTooLong(config_.maxWait, reason()));
    case Phase::Resting:
        if (call.awaitsSignIn)
            return refuse(call.ticket, signInVerdict());
        // Only sleep can carry a retry past the deadline, and a write must not run hours late.
        return call.mayHaveRun || now_ < call.received + config_.maxWait ? dispatch(call) : hold(call);
    case Phase::Doubted: return;
    case Phase::Sent: break;
    }
    if (paused_ || questions_.holdUp(call.ticket)) {
        call.due = never;
        return;
    }
    const Duration timeout = call.awaitsReply() ? config_.requestTimeout : now_ - call.received;
    withdraw(call, call.awaitsReply() ? Message::cancellation(call.message.id(), "The request timed out.") : Message());
    const Duration shown = timeout < 10s ? timeout : std::chrono::round<std::chrono::seconds>(timeout);
    conclude(call.ticket, {Cause::TimedOut, "no reply in " + formatDuration(shown)});
}

void Session::flush()
{
    while (canSend() && !paused_ && !calls_.buffer().empty())
        release(*calls_.find(*calls_.buffer().begin()));
}

void Session::trim()
{
    const auto& buffer = calls_.buffer();
    const size_t lines = mostBufferedLines + buffer.count(handshake_);
    if (buffer.size() <= lines && calls_.bufferedBytes() <= mostBufferedBytes)
        return;
    // A burst that only waits for a prompt handshake is no outage, and loses nothing.
    const bool isOpening = link_ == Link::Opening;
    const bool countsLines = isDown() || (isOpening && now_ >= unreadySince_ + slowness);
    if (isOpening && !countsLines)
        wakeBy(unreadySince_ + slowness);
    for (auto next = buffer.begin(); next != buffer.end();) {
        if (!(countsLines && buffer.size() > lines) && calls_.bufferedBytes() <= mostBufferedBytes)
            break;
        const Ticket ticket = *next++;
        if (ticket != handshake_ && !calls_.find(ticket)->history.isEndless) {
            ++dropped_;
            refuse(ticket, Verdict::dropped(reason()));
        }
    }
}

void Session::refuseWaiting(const Verdict& verdict)
{
    for (const Ticket ticket : std::set(calls_.buffer())) {
        Call& call = *calls_.find(ticket);
        const bool outlasts = call.history.isEndless && !enabled_;
        if (!outlasts && !standIn(call))
            refuse(ticket, verdict);
    }
}

void Session::settleBreaker()
{
    if (!breaker_.isOpen() || !isLinkUp())
        return;
    if (breaker_.hasTrialPassed(now_))
        return breaker_.close();
    const Duration deference = calls_.buffer().empty() ? idleProbeDelay : 0ms;
    if (now_ >= breaker_.probeAt() + deference && breaker_.claimProbe(now_))
        sendPing(Purpose::Probe);
    wakeBy(std::min(breaker_.probeAt() + deference, breaker_.trialEndsAt()));
}

/// The trial is the call that has been refused least, so that one hopeless call does not hold up the others.
void Session::sendTrial()
{
    if (!breaker_.isOpen() || !isLinkUp())
        return;
    Call* trial = nullptr;
    for (const Ticket ticket : calls_.buffer()) {
        Call* call = calls_.find(ticket);
        if (call->awaitsReply() && now_ < call->due && (trial == nullptr || call->quickRetries < trial->quickRetries))
            trial = call;
    }
    if (trial == nullptr)
        return breaker_.close();
    breaker_.beginTrial(now_);
    trial->isTrial = true;
    release(*trial);
}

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

} // namespace bk
