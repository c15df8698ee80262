// What follows a failure: the table's recovery for the call, and the way back from an open breaker.
#include "relay/session/Session.h"

namespace bk {
namespace {

constexpr Duration reissueDelay = 1s;
/// A session with no call to try would close the breaker on a ping alone, so it lets the others probe first.
constexpr Duration idleProbeDelay = 100ms;

bool isLinkFailure(Cause cause)
{
    return cause == Cause::Refused || cause == Cause::Unreachable || cause == Cause::SessionLost;
}

} // namespace

void Session::failed(Ticket ticket, const Failure& failure)
{
    handle([this, ticket, failure] { conclude(ticket, failure); });
}

void Session::conclude(Ticket ticket, const Failure& failure)
{
    Call* known = calls_.find(ticket);
    if (known == nullptr || known->phase != Phase::Sent)
        return;
    if (known->isClients())
        return recover(*known, failure);
    const Call call = calls_.take(ticket);
    const bool isCurrent = call.epoch == epoch_ && link_ == Link::Ready;
    switch (call.purpose) {
    case Purpose::Step: return stepFailed(call, failure);
    case Purpose::Check: return checked(call, failure);
    case Purpose::Probe:
        if (isCurrent && isLinkFailure(failure.cause)) {
            interrupt(failure);
            // Probing each new session at once would never end with a server that loses them all.
            failure.cause == Cause::SessionLost ? breaker_.close() : breaker_.skipWait(now_);
        } else if (failure.cause == Cause::Overloaded || (failure.mayHaveRun() && failure.cause != Cause::Rejected)) {
            breaker_.trip(now_, failure);
        } else {
            sendTrial();
        }
        break;
    case Purpose::Relist:
        if (isCurrent && failure.cause == Cause::NeedsLogin)
            noteNeedsLogin(failure);
        if (failure.cause != Cause::Rejected && failure.cause != Cause::SessionInDoubt)
            relistAt_ = std::min(relistAt_, now_ + std::max(8 * config_.retryInterval, failure.retryAfter));
        break;
    case Purpose::Client:
    case Purpose::Aside: break;
    }
}

void Session::recover(Call& call, const Failure& failure)
{
    const bool isCurrent = call.epoch == epoch_;
    const bool wasTrial = std::exchange(call.isTrial, false);
    Cause cause = failure.cause;
    if (cause == Cause::SessionLost && failure.mayHaveRun())
        cause = Cause::SessionInDoubt;
    if (cause == Cause::SessionLost || cause == Cause::SessionInDoubt) {
        // A client without a handshake has no session to lose, and a session that has ended cannot be checked.
        if (!replay_.hasHandshake())
            cause = failure.isRefusal ? Cause::Overloaded : Cause::Rejected;
        else if (!isCurrent)
            cause = failure.mayHaveRun() && call.epoch != lostEpoch_ ? Cause::Rejected : Cause::SessionLost;
    }
    call.phase = Phase::Doubted;
    call.mayHaveRun =
        call.mayHaveRun || cause == Cause::OutcomeUnknown || cause == Cause::Crashed || cause == Cause::TimedOut;
    // The mark may have come from the list of an earlier server.
    call.history.isSafe = call.history.isSafe && isSafe(call.message);
    call.history.lostSessions += cause == Cause::SessionLost ? 1 : 0;
    call.history.unknownOutcomes += cause == Cause::OutcomeUnknown ? 1 : 0;
    call.history.crashes += cause == Cause::Crashed ? 1 : 0;
    call.history.signIns += cause == Cause::NeedsLogin ? 1 : 0;
    if (cause == Cause::NeedsLogin)
        noteNeedsLogin(failure);

    const Ticket ticket = call.ticket;
    // A probe is never repeated. One that did not arrive is held, for the catalogue to answer.
    const bool isSpentProbe =
        call.message.method() == Method::Discover && !isLinkFailure(cause) && cause != Cause::NeedsLogin;
    const Recovery recovery = recoveryFor(cause, call.history);
    switch (isSpentProbe ? Recovery::Report : recovery) {
    case Recovery::Buffer:
    case Recovery::HandshakeAndResend: hold(call); break;
    case Recovery::RetryFromBudget: retryFromBudget(call, failure); break;
    case Recovery::SignInAndResend: awaitSignIn(call); break;
    case Recovery::Reissue:
        call.history.lostSessions = 0;
        rest(call, reissueDelay);
        break;
    case Recovery::CheckSession: {
        calls_.setPhase(call, Phase::Doubted, never);
        call.isInDoubt = true;
        Call& check = sendPing(Purpose::Check);
        check.suspect = ticket;
        check.doubt = failure;
        break;
    }
    case Recovery::Report:
        report(call, failure);
        if (wasTrial && cause == Cause::OutcomeUnknown)
            breaker_.trip(now_, failure);
        else if (cause == Cause::OutcomeUnknown && isCurrent && isLinkUp() && calls_.find(safetyProbe_) == nullptr)
            safetyProbe_ = sendPing(Purpose::Check).ticket;
        break;
    }
    const bool needsLink = cause != Cause::SessionLost || recovery == Recovery::HandshakeAndResend;
    if (isCurrent && needsLink && isLinkFailure(cause) && (link_ == Link::Ready || cause == Cause::SessionLost))
        interrupt(failure);
}

void Session::retryFromBudget(Call& call, const Failure& failure)
{
    if (!call.history.isEndless && failure.retryAfter > 0ms
        && now_ + failure.retryAfter > call.received + config_.maxWait) {
        if (breaker_.isOpen())
            breaker_.trip(now_, failure);
        return report(call, failure);
    }
    if (const auto wait = breaker_.spendRetry(call.quickRetries++))
        return rest(call, std::max(*wait, failure.retryAfter));
    breaker_.trip(now_, failure);
    hold(call);
}

void Session::checked(const Call& check, const std::optional<Failure>& failure)
{
    const bool isLost =
        failure
        && (failure->cause == Cause::SessionLost
            || (check.doubt ? failure->resembles(*check.doubt) : failure->cause == Cause::SessionInDoubt));
    Failure outcome = check.doubt.value_or(failure.value_or(Failure()));
    if (isLost) {
        outcome.cause = Cause::SessionLost;
        outcome.isRefusal = true;
    } else if (outcome.cause == Cause::SessionLost) {
        outcome.cause = Cause::OutcomeUnknown;
    }

    if (Call* suspect = calls_.find(check.suspect)) {
        suspect->isInDoubt = false;
        outcome.cause == Cause::SessionInDoubt ? report(*suspect, outcome) : recover(*suspect, outcome);
    } else if (failure && !check.doubt && outcome.cause != Cause::Rejected && check.epoch == epoch_
               && link_ == Link::Ready)
        interrupt(outcome);
}

void Session::report(Call& call, const Failure& failure)
{
    const Json& id = call.alias ? call.alias : call.message.id();
    const bool isProbe = call.message.method() == Method::Discover;
    const bool hasOwnReply = failure.reply && (call.ticket == handshake_ || echoesId(failure.reply->id(), id));
    if (call.awaitsReply() && hasOwnReply && !call.mayHaveRun)
        return deliver(calls_.take(call.ticket), *failure.reply);
    call.mayHaveRun = call.mayHaveRun || failure.mayHaveRun();
    if (!isProbe || !standIn(call))
        refuse(call.ticket, Verdict::failed(failure));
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

} // namespace bk
