#include "relay/session/Connection.h"

#include "base/platform/Log.h"

namespace bk {
namespace {

Message ping()
{
    return Message::request("0"_json, Method::Ping);
}

/// Whether the server has understood the message, and will not take it however often it is sent.
bool isFinalRefusal(const Failure& failure)
{
    return (failure.isRejection() && failure.status < 500) || failure.code == ErrorCode::SessionInDoubt;
}

} // namespace

Connection::Connection(Context& context, InFlight& inFlight, Listener& listener, unsigned seed)
    : context_(context), inFlight_(inFlight), listener_(listener), state_(Idle{false}),
      reconnection_(bk::Backoff(context.policy.retryInterval, seed))
{
}

bool Connection::isStopped() const
{
    const auto* idle = std::get_if<Idle>(&state_);
    return idle != nullptr && (idle->wasStopped || context_.policy.isLazy);
}

void Connection::reopen(Pending pending)
{
    if (auto* closing = std::get_if<Closing>(&state_))
        closing->staysIdle.reset();
    else
        enter(pending);
}

void Connection::shakeHands(const Message& initialize)
{
    const bool isFirst = !replay_.hasHandshake();
    replay_.begin(initialize);
    distrustSession();
    if (isFirst && hasSession() && (is<Ready>() || is<Opening>()))
        beginSteps();
    else if (!is<Backoff>() && (hasSession() || !is<Opening>()))
        reopen();
}

void Connection::skipWait()
{
    reconnection_.skipWait(context_.now());
}

void Connection::update(Upstream::Listener& events, bool isAwaited)
{
    const Duration patience = context_.policy.maxDisconnectedTime;
    if ((is<Opening>() || is<Backoff>()) && patience > 0ms && context_.hasReached(unreadySince_ + patience)) {
        const Error last = error_.message.isEmpty() ? Error{ErrorCode::TimedOut, "it did not answer"} : error_;
        return giveUp({last.code, QString("gave up after %1: %2").arg(formatDuration(patience), last.message)});
    }
    if (is<Pending>() || (is<Backoff>() && context_.hasReached(reconnection_.nextAttempt(isAwaited))))
        open(events);
}

void Connection::opened()
{
    if (!is<Opening>() || hasSession())
        return;
    stage_ = Stage::Open;
    beginSteps();
}

void Connection::interrupt(const Failure& failure)
{
    const bool isLost = failure.saysSessionIsLost() && distrustSession();
    if (isLost)
        lostSession_ = inFlight_.session();
    if (!is<Opening>() && !is<Ready>())
        return;
    if (failure.isPermanent)
        return giveUp(failure.error());
    if (failure.isCrash())
        distrustSession();
    if (isLost || (failure.isCrash() && std::exchange(isExitExpected_, false)))
        return reopen();

    error_ = failure.error();
    const bool followsSignIn = is<Opening>() && std::get<Opening>(state_).followsSignIn;
    if (failure.code == ErrorCode::Unauthorized || failure.isTlsFault() || (needsSignIn() && followsSignIn))
        listener_.refused(failure);
    else if (needsSignIn())
        listener_.needsSignIn();
    if (!reconnection_.noteFailure(context_.now(), failure))
        return reopen();
    enter(Backoff{});
    if (stage_ != Stage::Established || !inFlight_.upstream().mayResume())
        endSession();
}

void Connection::stopIdle()
{
    closeInto(Idle{.wasStopped = true});
}

void Connection::beginRestart(std::function<void()> closed)
{
    const bool staysIdle = isStopped() || (is<Idle>() && !replay_.hasHandshake());
    closeInto(Closing{staysIdle ? std::optional(std::get<Idle>(state_)) : std::nullopt}, std::move(closed));
    reconnection_.forgetCrashes();
    error_ = {};
}

void Connection::finishRestart()
{
    const std::optional<Idle> idle = std::get<Closing>(state_).staysIdle;
    idle ? enter(*idle) : enter(Pending{false});
}

void Connection::close(std::function<void()> done)
{
    closeInto(Closing{}, std::move(done));
}

void Connection::enter(State state)
{
    if (!isConnecting())
        unreadySince_ = context_.now();
    if (const auto* opening = std::get_if<Opening>(&state_))
        inFlight_.cancel(opening->step);
    state_ = std::move(state);
}

void Connection::open(Upstream::Listener& events)
{
    enter(Opening{.followsSignIn = is<Pending>() && std::get<Pending>(state_).followsSignIn});
    reconnection_.noteAttempt(context_.now());
    if (stage_ == Stage::Established && inFlight_.upstream().mayResume()) {
        std::get<Opening>(state_).steps = {ping()};
        return nextStep();
    }
    endSession();
    inFlight_.upstream().open(events);
}

void Connection::beginSteps()
{
    Opening opening{is<Opening>() && std::get<Opening>(state_).followsSignIn, replay_.steps()};
    // Without a handshake, only an answer shows that an outage is over.
    if (opening.steps.empty() && reconnection_.isInOutage())
        opening.steps = {ping()};
    enter(std::move(opening));
    listener_.sessionBegan();
    nextStep();
}

void Connection::nextStep()
{
    auto& opening = std::get<Opening>(state_);
    if (opening.steps.empty())
        return becomeReady();
    Outgoing step = Outgoing::of(opening.steps.front());
    opening.steps.pop_front();
    const Method method = step.message.method();
    step.isBackground = method == Method::Initialize && !listener_.awaitsHandshake();
    opening.step = inFlight_.send(step, context_.policy.handshakeTimeout,
                                  [this, method](const Outcome& outcome) { stepEnded(method, outcome); });
}

void Connection::stepEnded(Method method, const Outcome& outcome)
{
    if (!outcome)
        return stepFailed(method, outcome.error());
    if (method == Method::Initialize && outcome->error()) {
        const QString words = log::excerpt(outcome->error()["message"].toText());
        return stepFailed(
            method, {.delivery = Delivery::Refused, .detail = "it refused the handshake: " + words, .reply = *outcome});
    }
    if (method == Method::Initialize)
        listener_.handshakeEnded(outcome);
    nextStep();
}

void Connection::stepFailed(Method method, const Failure& failure)
{
    const bool isResuming = stage_ == Stage::Established && replay_.hasHandshake();
    if (method == Method::Ping
        && (isFinalRefusal(failure) || failure.saysSessionIsLost() || (isResuming && failure.isUnauthenticated()))) {
        if (!distrustSession() || !replay_.hasHandshake())
            return nextStep();
        // The server is back, but without the session that was to be resumed.
        lostSession_ = inFlight_.session();
        return reopen();
    }
    // A log level or a subscription that the server no longer takes does not spoil the session.
    if (method != Method::Initialize && method != Method::Ping && (isFinalRefusal(failure) || failure.isRejection()))
        return nextStep();
    if (failure.isRejection())
        distrustSession();
    if (method != Method::Initialize || !(isFinalRefusal(failure) || failure.code == ErrorCode::Unauthorized))
        return interrupt(failure);

    Failure refusal = failure;
    if (failure.code == ErrorCode::Rejected || failure.code == ErrorCode::SessionInDoubt)
        refusal.code = ErrorCode::HandshakeRefused;
    if (!listener_.awaitsHandshake())
        return interrupt(refusal);
    // The client may do better with another handshake, so it gets the server's words.
    listener_.handshakeEnded(std::unexpected(refusal));
    listener_.refused(refusal);
    replay_.clear();
    error_ = refusal.error();
    closeInto(Idle{false});
}

void Connection::becomeReady()
{
    const bool isNewSession = std::exchange(stage_, Stage::Established) != Stage::Established;
    enter(Ready{});
    error_ = {};
    reconnection_.end();
    listener_.becameReady(isNewSession);
    if (replay_.hasHandshake()) {
        isExitExpected_ = false;
        inFlight_.upstream().hint(Hint::Established);
    }
}

bool Connection::distrustSession()
{
    return std::exchange(stage_, std::min(stage_, Stage::Open)) == Stage::Established;
}

void Connection::endSession()
{
    stage_ = Stage::None;
    inFlight_.endSession();
    listener_.sessionEnded();
}

void Connection::giveUp(const Error& error)
{
    error_ = error;
    closeInto(Failed{});
}

void Connection::closeInto(State state, std::function<void()> done)
{
    enter(std::move(state));
    endSession();
    reconnection_.end();
    inFlight_.failAll(Failure::maybeRan(ErrorCode::Closed, error_.message));
    inFlight_.upstream().close(std::move(done));
    inFlight_.clear();
}

} // namespace bk
