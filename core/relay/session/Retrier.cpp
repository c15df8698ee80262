#include "relay/session/Retrier.h"

namespace bk {
namespace {

constexpr Duration reissueDelay = 1s;
/// A session with no call to try would close the breaker on a ping alone, so it lets the others probe first.
constexpr Duration idleProbeDelay = 100ms;
/// A 401 that stays costs one new session in this time at most.
constexpr Duration newSessionInterval = 1min;

/// Whether the server said the same thing both times.
bool isAlike(const Failure& one, const Failure& other)
{
    const auto rpcCode = [](const Failure& failure) { return failure.reply ? failure.reply->error()["code"] : Json(); };
    return one.code == other.code && one.status == other.status && rpcCode(one) == rpcCode(other);
}

Failure asLostSession(Failure failure)
{
    failure.delivery = Delivery::Refused;
    failure.code = ErrorCode::SessionLost;
    return failure;
}

} // namespace

Retrier::Retrier(Context& context, RequestQueue& queue, InFlight& inFlight, Connection& connection, Breaker& breaker,
                 Dispatcher& dispatcher)
    : context_(context), queue_(queue), inFlight_(inFlight), connection_(connection), breaker_(breaker),
      dispatcher_(dispatcher)
{
}

void Retrier::recover(Call& call, const Failure& reported)
{
    const Failure failure = interpret(call, reported);
    const int session = call.session;
    const bool wasTrial = std::exchange(call.isTrial, false);
    if (failure.isCutOff() || failure.isCrash()) {
        // A call that is repeated may wait for the server, however long it had run.
        if (!std::exchange(call.mayHaveRun, true))
            call.request.receivedAt = context_.now();
    }
    // The mark may have come from the list of an earlier server.
    call.history.isSafe = call.history.isSafe && call.request.isSafe();
    is401Lasting_ = is401Lasting_ || (failure.isUnauthenticated() && call.history.hasMet401);
    call.history.add(failure);
    if (failure.code == ErrorCode::NeedsLogin)
        connection_.setError(failure.error());

    // `server/discover` has had its answer once it has arrived: an older server fails it in many ways.
    const bool isAnsweredProbe = call.request.method() == Method::Discover && !failure.isOutage()
                                 && failure.code != ErrorCode::SessionLost && failure.code != ErrorCode::NeedsLogin;
    const Recovery recovery =
        isAnsweredProbe || call.request.isBackground ? Recovery::Report : recoveryFor(failure, call.history);
    switch (recovery) {
    case Recovery::Buffer:
    case Recovery::HandshakeAndResend: dispatcher_.buffer(call); break;
    case Recovery::RetryFromBudget: retryFromBudget(call, failure); break;
    case Recovery::CheckSession: checkSession(call, failure); break;
    case Recovery::SignInAndResend: dispatcher_.awaitSignIn(call); break;
    case Recovery::Reissue:
        call.history.lostSessions = 0;
        dispatcher_.delay(call, reissueDelay);
        break;
    case Recovery::Report:
        report(call, failure);
        if (failure.isCutOff() && wasTrial)
            breaker_.trip(context_.now(), failure);
        else if (failure.isCutOff() && isCurrent(session) && !holdsUnsafeCalls())
            safetyCheck_ = checkConnection();
        break;
    }
    if ((recovery == Recovery::HandshakeAndResend && session == inFlight_.session())
        || (failure.isOutage() && isCurrent(session)))
        interrupt(failure);
}

void Retrier::noteSuccess(const Call& call)
{
    if (call.history.hasMet401 || (call.isAwaited() && !is401Lasting_)) {
        believes401Until_ = {};
        is401Lasting_ = false;
    }
}

void Retrier::report(Call& call, const Failure& failure)
{
    const bool isHandshake = call.request.method() == Method::Initialize;
    const bool hasOwnReply = failure.reply && (isHandshake || ticketIn(failure.reply->id()) == call.ticket);
    if (call.message().isRequest() && hasOwnReply && !call.mayHaveRun)
        return dispatcher_.answer(call, *failure.reply);
    call.mayHaveRun = call.mayHaveRun || failure.mayHaveRun();
    dispatcher_.fail(call, ErrorText::failed(failure));
}

Ticket Retrier::checkConnection()
{
    return inFlight_.ping([this, session = inFlight_.session()](const Outcome& outcome) {
        if (outcome || outcome.error().isRejection() || !isCurrent(session))
            return;
        const Failure& failure = outcome.error();
        interrupt(failure.concernsSession() || deservesNewSession(failure, session) ? asLostSession(failure) : failure);
    });
}

void Retrier::probeOverload()
{
    if (!breaker_.isOpen() || !connection_.is<Connection::Ready>())
        return;
    if (context_.hasReached(breaker_.trialEndsAt()))
        return breaker_.close();
    const Duration deference = queue_.buffer().empty() ? idleProbeDelay : 0ms;
    if (context_.hasReached(breaker_.probeAt() + deference) && breaker_.claimProbe(context_.now()))
        inFlight_.ping(
            [this, session = inFlight_.session()](const Outcome& outcome) { overloadProbed(session, outcome); });
}

/// A client without a handshake has no session to lose, and a session that has ended cannot be checked.
Failure Retrier::interpret(const Call& call, Failure failure) const
{
    if (!call.history.hasMet401 && deservesNewSession(failure, call.session))
        return asLostSession(failure);
    if (!failure.concernsSession())
        return failure;
    if (!connection_.replay().hasHandshake()) {
        const bool isProxyRefusal = failure.code == ErrorCode::NotFound && !failure.mayHaveRun();
        failure.code = isProxyRefusal ? ErrorCode::Overloaded : ErrorCode::Rejected;
    } else if (connection_.wasLost(call.session)) {
        return asLostSession(failure);
    } else if (call.session != inFlight_.session() && failure.mayHaveRun()) {
        failure.code = ErrorCode::Rejected;
    }
    return failure;
}

/// Some servers report a lost session as 401, so a new one is tried before the credentials are blamed.
bool Retrier::deservesNewSession(const Failure& failure, int session) const
{
    return failure.isUnauthenticated() && connection_.replay().hasHandshake()
           && (connection_.wasLost(session) || context_.now() >= believes401Until_);
}

void Retrier::interrupt(const Failure& failure)
{
    if (failure.isUnauthenticated() && failure.saysSessionIsLost())
        believes401Until_ = context_.now() + newSessionInterval;
    connection_.interrupt(failure);
}

void Retrier::retryFromBudget(Call& call, const Failure& failure)
{
    const Instant now = context_.now();
    if (!call.history.isEndless && failure.retryAfter > 0ms
        && now + failure.retryAfter > call.request.receivedAt + context_.policy.maxWait) {
        if (breaker_.isOpen())
            breaker_.trip(now, failure);
        return report(call, failure);
    }
    if (const auto wait = breaker_.spendRetry(call.quickRetries++))
        return dispatcher_.delay(call, std::max(*wait, failure.retryAfter));
    breaker_.trip(now, failure);
    dispatcher_.buffer(call);
}

/// The session is lost if a ping fails as the call did. Otherwise a 404 may have followed a call that ran.
void Retrier::checkSession(Call& call, const Failure& doubt)
{
    queue_.setPhase(call, Call::Phase::InDoubt);
    inFlight_.ping([this, number = call.number, doubt = doubt](const Outcome& outcome) mutable {
        Call* doubted = queue_.find(number);
        if (doubted == nullptr)
            return;
        queue_.setPhase(*doubted, Call::Phase::Sent);
        if (!outcome && (outcome.error().saysSessionIsLost() || isAlike(outcome.error(), doubt)))
            return recover(*doubted, asLostSession(doubt));
        if (doubt.code == ErrorCode::SessionInDoubt)
            return report(*doubted, doubt);
        doubt.code = ErrorCode::BadGateway;
        recover(*doubted, doubt);
    });
}

void Retrier::overloadProbed(int session, const Outcome& outcome)
{
    if (outcome)
        return sendTrial();
    const Failure& failure = outcome.error();
    if (isCurrent(session) && (failure.isOutage() || failure.saysSessionIsLost())) {
        connection_.interrupt(failure);
        // Probing each new session at once would never end with a server that loses them all.
        failure.saysSessionIsLost() ? breaker_.close() : breaker_.skipWait(context_.now());
    } else if (failure.code == ErrorCode::Overloaded || failure.code == ErrorCode::TimedOut || failure.isCutOff()
               || failure.isCrash()) {
        breaker_.trip(context_.now(), failure);
    } else {
        sendTrial();
    }
}

/// The trial is the call that has been refused least, so that one hopeless call does not hold up the others.
void Retrier::sendTrial()
{
    if (!breaker_.isOpen() || !connection_.is<Connection::Ready>())
        return;
    Call* trial = nullptr;
    queue_.forEach(isBuffered, [&](Call& call) {
        const bool isBetter = trial == nullptr || call.quickRetries < trial->quickRetries;
        if (isBetter && call.message().isRequest() && context_.now() < call.due && !dispatcher_.mustWait(call))
            trial = &call;
    });
    if (trial == nullptr)
        return breaker_.close();
    breaker_.beginTrial(context_.now());
    trial->isTrial = true;
    dispatcher_.release(*trial);
}

} // namespace bk
