#include "relay/session/Dispatcher.h"

#include "base/protocol/Revision.h"

namespace bk {
namespace {

using Phase = Call::Phase;

constexpr size_t maxBufferedLines = 64;
constexpr qsizetype maxBufferedBytes = 128 << 20;
/// A burst that waits for a handshake no longer than this meets no outage, and loses nothing.
constexpr Duration promptHandshakeTime = 2s;

/// The Connection sends it, as the first step of each upstream session.
bool isHandshake(const Call& call)
{
    return call.message().isRequest() && call.request.method() == Method::Initialize;
}

} // namespace

Dispatcher::Dispatcher(Context& context, RequestQueue& queue, InFlight& inFlight, Connection& connection,
                       Breaker& breaker, Listener& listener)
    : context_(context), queue_(queue), inFlight_(inFlight), connection_(connection), breaker_(breaker),
      listener_(listener)
{
}

Error Dispatcher::reason() const
{
    return breaker_.isOpen() && !connection_.reconnection().isInOutage() ? breaker_.reason() : connection_.error();
}

void Dispatcher::dispatch(Call& call)
{
    // A server may ask something before it finishes the handshake, or a call that a restart waits for.
    const bool isAnswer =
        call.message().isResponse() && connection_.hasSession() && !connection_.is<Connection::Backoff>();
    const bool isNext = queue_.buffer().empty() || call.request.isBackground || isAboutTask(call.request.method());
    if (isAnswer || (canSend() && isNext && !isHandshake(call) && !listener_.mustWait(call)))
        send(call);
    else
        buffer(call);
}

void Dispatcher::buffer(Call& call)
{
    queue_.setPhase(call, Phase::Buffered, deadlineOf(call));
    context_.wakeBy(call.due);
    if (connection_.needsSignIn() && connection_.is<Connection::Backoff>())
        askForSignIn(call);
    if (call.request.onHeld && !call.mayHaveRun && !std::exchange(call.isHeld, true))
        call.request.onHeld(true);
}

void Dispatcher::release(Call& call)
{
    if (context_.now() >= call.due)
        return fail(call, waitError());
    if (std::exchange(call.isHeld, false))
        call.request.onHeld(false);
    if (!isPaused)
        send(call);
}

void Dispatcher::delay(Call& call, Duration duration)
{
    queue_.setPhase(call, Phase::Delayed, context_.now() + duration);
    context_.wakeBy(call.due);
}

void Dispatcher::awaitSignIn(Call& call)
{
    queue_.setPhase(call, Phase::AwaitingSignIn, call.request.receivedAt + context_.policy.maxWait);
    context_.wakeBy(call.due);
    askForSignIn(call);
}

void Dispatcher::askForSignIn(const Call& call)
{
    if (call.isAwaited() && !isClientLeaving)
        inFlight_.upstream().hint(Hint::SignInWanted);
}

void Dispatcher::answer(Call& call, const Message& reply)
{
    const bool isListen = call.request.method() == Method::Listen;
    const Json subscription = isListen ? reply.result()["_meta"][revision::subscriptionKey] : Json();
    Reply answer{.message = subscription ? reply.replaced(subscription, call.message().id()) : reply,
                 .pid = call.session == inFlight_.session() ? inFlight_.upstream().pid() : std::nullopt};
    queue_.take(call).answer(std::move(answer));
}

void Dispatcher::fail(Call& call, const ErrorText& error)
{
    const bool mayHaveRun = call.mayHaveRun || call.phase == Phase::InDoubt;
    const QString text = error.text(context_.policy.server, mayHaveRun, call.history.isSafe);
    if (mayHaveRun)
        queue_.silence(call.message());
    Request request = queue_.take(call);
    if (request.message.isRequest()) {
        Reply reply{failureReply(request.message, text), error.code};
        std::move(request).answer(std::move(reply));
    }
}

void Dispatcher::drop(Call& call, const ErrorText& error)
{
    ++dropped_;
    fail(call, error);
}

void Dispatcher::failBuffered(const ErrorText& error)
{
    queue_.forEach(isBuffered, [&](Call& call) { fail(call, error); });
}

void Dispatcher::cancel(Call& call, const Message& notification)
{
    queue_.silence(call.message());
    inFlight_.cancel(call.ticket, notification);
    queue_.take(call);
}

void Dispatcher::flush()
{
    while (canSend() && !isPaused && !queue_.buffer().empty()) {
        Call& next = *queue_.find(*queue_.buffer().begin());
        if (listener_.mustWait(next))
            break;
        release(next);
    }
    trim();
}

void Dispatcher::expire()
{
    const auto isOver = [this](const Call& call) { return context_.hasReached(call.due); };
    queue_.forEach(isOver, [this](Call& call) {
        if (call.phase == Phase::AwaitingSignIn)
            fail(call, signInError());
        // Only sleep can carry a retry past the deadline, and a write must not run hours late.
        else if (call.phase == Phase::Delayed && (call.mayHaveRun || context_.now() < deadlineOf(call)))
            dispatch(call);
        else
            fail(call, waitError());
    });
}

void Dispatcher::send(Call& call)
{
    // An answer must not reach a session that did not ask.
    if (call.request.isCancelled() || (call.message().isResponse() && call.session != inFlight_.session())) {
        queue_.take(call);
        return;
    }
    queue_.setPhase(call, Phase::Sent);
    call.session = inFlight_.session();
    call.history.isSafe = call.request.isSafe();

    Outgoing outgoing = Outgoing::of(call.message(), call.history.isSafe);
    // The client's id is needed again only by a subscription, so a large request is not held twice.
    if (!call.history.isEndless)
        queue_.replaceMessage(call, outgoing.message);
    outgoing.isBackground = call.request.isBackground;
    outgoing.waited = context_.now() - call.request.receivedAt;
    const Policy& policy = context_.policy;
    const Duration timeout = call.history.isEndless ? 0ms
                             : call.isAwaited()     ? policy.requestTimeout
                                                    : policy.handshakeTimeout;
    call.ticket = inFlight_.send(outgoing, timeout, [this, number = call.number](const Outcome& outcome) {
        if (Call* ended = queue_.find(number))
            listener_.callEnded(*ended, outcome);
    });
}

void Dispatcher::trim()
{
    const auto& buffer = queue_.buffer();
    if (buffer.size() <= maxBufferedLines && queue_.bufferedBytes() <= maxBufferedBytes)
        return;
    const bool isSlow =
        connection_.is<Connection::Opening>() && context_.hasReached(connection_.unreadySince() + promptHandshakeTime);
    const bool countsLines = isSlow || connection_.reconnection().isInOutage() || breaker_.isOpen();
    const size_t maxLines = maxBufferedLines + (isHandshake(*queue_.find(*buffer.begin())) ? 1 : 0);

    for (auto next = buffer.begin(); next != buffer.end();) {
        if (!(countsLines && buffer.size() > maxLines) && queue_.bufferedBytes() <= maxBufferedBytes)
            break;
        if (Call& call = *queue_.find(*next++); !isHandshake(call) && !call.history.isEndless)
            drop(call, ErrorText::dropped(reason()));
    }
}

Instant Dispatcher::deadlineOf(const Call& call) const
{
    return call.history.isEndless ? never : call.request.receivedAt + context_.policy.maxWait;
}

ErrorText Dispatcher::waitError() const
{
    return connection_.needsSignIn() ? signInError() : ErrorText::waitedTooLong(context_.policy.maxWait, reason());
}

} // namespace bk
