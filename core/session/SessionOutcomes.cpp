// Sending, and all that can follow: replies, the server's own messages, failures and their recovery.
#include "session/Session.h"

namespace bk {
namespace {

constexpr int mostQuickRetries = 3;
constexpr Duration firstQuickRetry = 100ms;
constexpr Duration pingTimeout = 10s;
constexpr Duration reissueDelay = 1s;

bool isLinkFailure(Cause cause)
{
    return cause == Cause::Refused || cause == Cause::Unreachable || cause == Cause::SessionLost;
}

/// Python's SDK refuses the probe for a newer revision as a request with invalid params.
bool saysUnknownMethod(const Message& request, const Message& reply)
{
    return reply.hasError(ErrorCode::MethodNotFound)
           || (request.method() == Method::Discover && reply.hasError(ErrorCode::InvalidParams));
}

} // namespace

void Session::send(Call& call)
{
    calls_.setPhase(call, Phase::Sent, never);
    call.epoch = epoch_;
    call.awaitsSignIn = false;
    call.history.isSafe = isSafe(call.message);
    renewTimeout(call);
    upstream_->send(call.ticket, call.alias ? call.message.withId(call.alias) : call.message, call.history.isSafe,
                    now_ - call.received);
}

Call& Session::sendOwn(Purpose purpose, const Message& message)
{
    Call& call = calls_.add({.purpose = purpose, .message = message, .received = now_});
    send(call);
    return call;
}

void Session::sendPing(Purpose purpose)
{
    sendOwn(purpose, Message::request(ownId(), Method::Ping));
}

void Session::replied(Ticket ticket, const Message& reply)
{
    handle([this, ticket, reply] {
        if (const Call* known = calls_.find(ticket); known == nullptr || known->phase != Phase::Sent)
            return;
        const Call call = calls_.take(ticket);
        if (call.purpose != Purpose::Step && reply.result() && Listings::covers(call.message.method()))
            listings_.learn(call.message, reply.result());
        else if (call.isClients() && Listings::covers(call.message.method()) && saysUnknownMethod(call.message, reply))
            listings_.learnUnknown(call.message);
        switch (call.purpose) {
        case Purpose::Client:
            wasProbed_ = wasProbed_ && !(call.message.method() == Method::Discover && reply.result());
            deliver(call, reply);
            noteAccess();
            breaker_.earn();
            if (call.isTrial)
                breaker_.close();
            break;
        case Purpose::Step: return stepReplied(call, reply);
        case Purpose::Check: return checked(call, {});
        case Purpose::Probe: return sendTrial();
        case Purpose::Relist:
            if (const auto change = reply.result() ? listings_.compare(call.message, reply.result()) : std::nullopt)
                host_.toClient(*change);
            break;
        case Purpose::Aside: break;
        }
    });
}

void Session::accepted(Ticket ticket)
{
    handle([this, ticket] {
        if (calls_.find(ticket) != nullptr && calls_.take(ticket).purpose == Purpose::Step)
            nextStep();
    });
}

void Session::failed(Ticket ticket, const Failure& failure)
{
    handle([this, ticket, failure] { conclude(ticket, failure); });
}

void Session::received(const Message& message, Ticket origin)
{
    handle([this, message, origin] {
        if (message.isRequest()) {
            // The answer would reach a session that did not ask.
            if (const Call* call = calls_.find(origin); !isOpen_ || (call != nullptr && call->epoch != epoch_))
                return;
            if (questions_.isFull())
                sendOwn(Purpose::Aside, Questions::refusalOf(message));
            else
                host_.toClient(questions_.ask(message, origin, ownId()));
            return;
        }
        if (message.method() == Method::Cancelled) {
            if (const auto question = questions_.withdraw(message)) {
                host_.toClient(question->message);
                resumeAfter(*question);
            }
            return;
        }
        if (message.method() == Method::Progress) {
            const Json token = message.param("progressToken");
            if (Call* call = calls_.findByProgressToken(token))
                renewTimeout(*call);
            else if (calls_.isSilencedToken(token))
                return;
        } else if (message.method() == Method::ToolsChanged) {
            listings_.forgetMarks();
        }
        host_.toClient(message);
    });
}

void Session::deliver(const Call& call, const Message& reply)
{
    const Message& request = call.message;
    Json result = reply.result();
    if (result && Listings::covers(request.method()))
        result = listings_.show(request, result);
    else if (result)
        replay_.record(request);
    if (result && request.method() == Method::CallTool && call.epoch == epoch_) {
        hasServedCalls_ = true;
        // Other clients may have kept a shared server running while this session was closed.
        if (const auto pid = upstream_->pid(); pid && std::exchange(servedBy_, pid) == pid)
            isNoteDue_ = false;
        if (const Json content = isNoteDue_ ? result["content"] : Json(); content.isArray()) {
            isNoteDue_ = false;
            result = result.replaced(content, content.appended(stateLostNote(config_.server)));
        }
    }
    host_.toClient(reply.withResult(result).withId(request.id()));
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
    call.wasAccepted = cause == Cause::SessionInDoubt && failure.status / 100 == 2 && call.epoch != lostEpoch_;
    if (cause == Cause::SessionLost || cause == Cause::SessionInDoubt) {
        // A client without a handshake has no session to lose, and a session that has ended cannot be checked.
        if (!replay_.hasHandshake())
            cause = Cause::Rejected;
        else if (!isCurrent)
            cause = call.wasAccepted ? Cause::Rejected : Cause::SessionLost;
    }
    call.phase = Phase::Doubted;
    call.mayHaveRun = call.mayHaveRun || failure.mayHaveRun();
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
        Call& check = sendOwn(Purpose::Check, Message::request(ownId(), Method::Ping));
        check.suspect = ticket;
        check.doubt = failure;
        break;
    }
    case Recovery::Report:
        report(call, failure);
        if (wasTrial && cause == Cause::OutcomeUnknown)
            breaker_.trip(now_, failure);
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
    if (!breaker_.isOpen() && call.quickRetries < mostQuickRetries && breaker_.spendRetry())
        return rest(call,
                    std::max(backoff_.jittered(firstQuickRetry * (1 << call.quickRetries++)), failure.retryAfter));
    ++call.quickRetries;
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
    if (isLost)
        outcome.cause = Cause::SessionLost;
    if (Call* suspect = calls_.find(check.suspect))
        isLost ? recover(*suspect, outcome) : report(*suspect, outcome);
    else if (failure && !check.doubt && outcome.cause != Cause::Rejected && check.epoch == epoch_
             && link_ == Link::Ready)
        interrupt(outcome);
}

void Session::report(Call& call, const Failure& failure)
{
    const Json& id = call.alias ? call.alias : call.message.id();
    const bool isProbe = call.message.method() == Method::Discover;
    const bool hasOwnReply = failure.reply && (call.ticket == handshake_ || echoesId(failure.reply->id(), id));
    if (call.awaitsReply() && hasOwnReply && !call.mayHaveRun)
        deliver(calls_.take(call.ticket), *failure.reply);
    else if (!isProbe || !standIn(call))
        refuse(call.ticket, Verdict::failed(failure));
}

void Session::refuse(Ticket ticket, const Verdict& verdict)
{
    const Call call = calls_.take(ticket);
    if (!call.awaitsReply())
        return;
    const bool mayHaveRun = call.mayHaveRun || call.wasAccepted || call.phase == Phase::Sent;
    const QString text = verdict.text(config_.server, mayHaveRun, call.history.isSafe);
    // This is what an older server would say, and it makes the client fall back to the handshake.
    if (call.message.method() == Method::Discover)
        host_.toClient(Message::errorReply(call.message.id(), ErrorCode::MethodNotFound, text));
    else
        host_.toClient(failureReply(call.message, text));
}

void Session::withdraw(Call& call, const Message& cancellation)
{
    if (call.phase != Phase::Sent)
        return;
    upstream_->abandon(call.ticket);
    if (call.message.isRequest())
        calls_.silence(call.message);
    if (cancellation.json() && call.epoch == epoch_) {
        sendOwn(Purpose::Aside, call.alias
                                    ? cancellation.withParams(cancellation.params().with("requestId", call.alias))
                                    : cancellation);
    }
}

void Session::renewTimeout(Call& call)
{
    if (call.phase != Phase::Sent)
        return;
    Duration timeout = config_.stepTimeout;
    if (call.awaitsReply())
        timeout = call.history.isEndless ? 0ms : config_.requestTimeout;
    else if (call.purpose == Purpose::Check || call.purpose == Purpose::Probe)
        timeout = pingTimeout;
    call.due = timeout > 0ms ? now_ + timeout : never;
    wakeBy(call.due);
}

/// After a question to the user, the calls that it held up have their whole timeout again.
void Session::resumeAfter(const Questions::Closed& question)
{
    if (question.heldUp == noTicket)
        renewTimeouts();
    else if (Call* call = calls_.find(question.heldUp.value_or(noTicket)))
        renewTimeout(*call);
}

void Session::renewTimeouts()
{
    for (const Ticket ticket : calls_.where([](const Call& call) { return call.phase == Phase::Sent; }))
        renewTimeout(*calls_.find(ticket));
}

bool Session::isSafe(const Message& message) const
{
    if (const auto known = upstream_->mayRepeat(message))
        return *known;
    if (message.method() == Method::CallTool)
        return !message.param("task") && listings_.isReadOnly(message.param("name").toString());
    return isRepeatable(message.method());
}

} // namespace bk
