// Waiting: the buffer and its deadlines.
#include "relay/session/Session.h"

namespace bk {
namespace {

constexpr size_t maxBufferedLines = 64;
constexpr qsizetype maxBufferedBytes = 128 << 20;

} // namespace

void Session::dispatch(Call& call)
{
    const Ticket ticket = call.ticket;
    // A server may ask something before it finishes the handshake, or a call that a restart waits for.
    const bool isAnswer = call.message.isResponse() && isOpen_ && link_ != Link::Backoff;
    if (isAnswer || (canSend() && calls_.buffer().empty() && ticket != handshake_ && !mustWait(call))) {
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

bool Session::mustWait(const Call& call)
{
    if (!call.message.isRequest() || Listings::covers(call.message.method()))
        return false;
    if (now_ < roots_.endsAt()) {
        wakeBy(roots_.endsAt());
        return true;
    }
    return calls_.find(safetyProbe_) != nullptr && !isSafe(call.message);
}

void Session::flush()
{
    while (canSend() && !paused_ && !calls_.buffer().empty() && !mustWait(*calls_.find(*calls_.buffer().begin())))
        release(*calls_.find(*calls_.buffer().begin()));
}

void Session::trim()
{
    const auto& buffer = calls_.buffer();
    const size_t lines = maxBufferedLines + buffer.count(handshake_);
    if (buffer.size() <= lines && calls_.bufferedBytes() <= maxBufferedBytes)
        return;
    // A burst that only waits for a prompt handshake is no outage, and loses nothing.
    const bool isOpening = link_ == Link::Opening;
    const bool countsLines = isDown() || (isOpening && now_ >= unreadySince_ + slowness);
    if (isOpening && !countsLines)
        wakeBy(unreadySince_ + slowness);
    for (auto next = buffer.begin(); next != buffer.end();) {
        if (!(countsLines && buffer.size() > lines) && calls_.bufferedBytes() <= maxBufferedBytes)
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

} // namespace bk
