#include "relay/session/Session.h"

#include "base/protocol/Revision.h"
#include "relay/session/SessionStatus.h"

namespace bk {
namespace {

using Goal = WindDown::Goal;
using Phase = Call::Phase;

bool delaysTheEnd(const Call& call)
{
    return !call.request.isBackground && !call.history.isEndless;
}

} // namespace

Session::Session(Context& context, Host& host, std::shared_ptr<Upstream> upstream, Breaker& breaker, unsigned seed)
    : Filter(context), host_(host), breaker_(breaker), inFlight_(context, std::move(upstream)),
      connection_(context, inFlight_, *this, seed),
      dispatcher_(context, queue_, inFlight_, connection_, breaker, *this),
      retrier_(context, queue_, inFlight_, connection_, breaker, dispatcher_)
{
    QObject::connect(&breaker_, &Breaker::changed, &breakerWatch_, [this] { events_.run([] {}); });
}

// The client's side.

void Session::onRequest(Request request)
{
    arrivals_.push_back(std::move(request));
    events_.run([this] {
        Request next = std::move(arrivals_.front());
        arrivals_.pop_front();
        admit(std::move(next));
    });
}

void Session::onClientMessage(const Message& message)
{
    events_.run([this, message] {
        if (message.isRequest()) {
            connection_.isStopped() ? connection_.replay().begin(message) : connection_.shakeHands(message);
        } else if (message.isResponse()) {
            if (const auto answer = questions_.answer(message)) {
                Call& call = queue_.add({*answer, context().now()});
                call.session = inFlight_.session();
                rootsAnswer_ = roots_.isAnswer(message) ? call.number : rootsAnswer_;
                dispatcher_.dispatch(call);
            }
        } else if (message.method() != Method::Initialized && !connection_.isStopped()) {
            // Each upstream session gets a `notifications/initialized` of ours, as a step of its handshake.
            admit({message, context().now()});
        }
    });
}

void Session::admit(Request request)
{
    const Message& message = request.message;
    const bool isHandshake = message.isRequest() && message.method() == Method::Initialize;
    if (message.method() == Method::SetLevel && connection_.isStopped() && connection_.replay().hasHandshake()) {
        connection_.replay().record(message);
        return std::move(request).answer(Message::reply(message.id(), "{}"_json));
    }
    if (message.method() == Method::Discover)
        connection_.expectExit(true);
    if (isHandshake)
        connection_.shakeHands(message);
    else if (connection_.is<Connection::Failed>() && message.isRequest())
        connection_.reopen();
    if (request.isCancelled())
        return;

    Call& call = queue_.add(std::move(request));
    call.request.onCancel([this, number = call.number](const Message& notification) {
        events_.run([this, number, notification] {
            if (Call* cancelled = queue_.find(number))
                dispatcher_.cancel(*cancelled, notification);
        });
    });
    if (Call* earlier = isHandshake ? queue_.find(std::exchange(handshake_, call.number)) : nullptr)
        dispatcher_.fail(*earlier, ErrorText::closing("the client sent a second handshake"));

    if (windDown_.goal() >= Goal::Drain && call.message().isRequest())
        dispatcher_.fail(call, ErrorText::closing({}));
    else if (queue_.isOverfull())
        dispatcher_.drop(call, ErrorText::tooManyCalls(RequestQueue::maxCalls, RequestQueue::maxBytes));
    else
        dispatcher_.dispatch(call);
}

// Orders.

void Session::onPolicyChange(const Policy& /*before*/)
{
    events_.run([this] {
        connection_.setRetryInterval(policy().retryInterval);
        breaker_.setRetryInterval(policy().retryInterval);
    });
}

void Session::onTick()
{
    events_.run([this] {
        inFlight_.expire([this](Ticket ticket) { return dispatcher_.isPaused || questions_.holdUp(ticket); });
        dispatcher_.expire();
    });
}

void Session::setPaused(bool paused)
{
    // At once, because a flush must see the effect of its own writes.
    dispatcher_.isPaused = paused;
    events_.run([this] {
        inFlight_.upstream().setPaused(dispatcher_.isPaused);
        stall_.reset();
        if (!dispatcher_.isPaused)
            inFlight_.renewAll();
    });
}

void Session::retryNow()
{
    events_.run([this] {
        inFlight_.upstream().hint(Hint::CredentialsChanged);
        breaker_.skipWait(context().now());
        connection_.skipWait();
        if (connection_.is<Connection::Failed>())
            connection_.reopen();
    });
}

void Session::networkChanged()
{
    events_.run([this] {
        inFlight_.upstream().hint(Hint::NetworkChanged);
        stall_.reset();
        connection_.skipWait();
    });
}

void Session::checkConnection()
{
    events_.run([this] {
        if (dispatcher_.canSend())
            retrier_.checkConnection();
    });
}

void Session::noteClientLeaving()
{
    events_.run([this] {
        dispatcher_.isClientLeaving = true;
        inFlight_.upstream().hint(Hint::ClientLeaving);
    });
}

void Session::restart(Patience patience, std::shared_ptr<Upstream> successor)
{
    events_.run([this, patience, successor = std::move(successor)] {
        successor_ = successor ? successor : successor_;
        windDown_.begin(Goal::Restart, patience);
    });
}

void Session::setEnabled(bool enabled)
{
    events_.run([this, enabled] {
        if (std::exchange(isEnabled_, enabled) != enabled)
            windDown_.begin(Goal::Restart, Patience::WaitForCalls);
    });
}

void Session::end(Goal goal, Patience patience)
{
    events_.run([this, goal, patience] { windDown_.begin(goal, patience); });
}

bool Session::hasCallsInFlight() const
{
    return (!tasks_.isEmpty() && connection_.is<Connection::Ready>())
           || queue_.any([](const Call& call) { return delaysTheEnd(call) && !isBuffered(call); });
}

// The server's side.

void Session::opened()
{
    events_.run([this] { connection_.opened(); });
}

void Session::replied(Ticket ticket, const Message& reply)
{
    events_.run([this, ticket, outcome = Outcome(reply)] {
        stall_.reset();
        inFlight_.finish(ticket, outcome);
    });
}

void Session::accepted(Ticket ticket)
{
    events_.run([this, ticket] { inFlight_.finish(ticket, Message()); });
}

void Session::failed(Ticket ticket, const Failure& failure)
{
    events_.run([this, ticket, failure] { inFlight_.finish(ticket, std::unexpected(failure)); });
}

void Session::received(const Message& message, Ticket origin)
{
    events_.run([this, message, origin] {
        stall_.reset();
        if (const auto translated = forClient(message, origin))
            sendDown(*translated);
    });
}

void Session::lost(const Failure& failure)
{
    events_.run([this, failure] {
        if (failure.code != ErrorCode::SessionInDoubt)
            connection_.interrupt(failure);
        else if (connection_.is<Connection::Ready>())
            retrier_.checkConnection();
    });
}

void Session::signInEnded(const Result<>& outcome)
{
    events_.run([this, outcome] { state_.generation += signIn_.end(outcome) ? 1 : 0; });
}

/// The server's own message with the ids that the client knows; nothing when it concerns what is over.
std::optional<Message> Session::forClient(const Message& message, Ticket origin)
{
    if (message.isRequest()) {
        // The answer would reach a session that did not ask.
        if (!connection_.hasSession() || inFlight_.isOfEarlierSession(origin))
            return {};
        auto question = questions_.ask(message, origin);
        if (question && origin == noTicket)
            roots_.noteQuestion(*question);
        return question;
    }
    if (message.method() == Method::Cancelled)
        return questions_.withdraw(message);
    if (message.method() == Method::Progress) {
        const Json token = message.param("progressToken");
        const Call* call = queue_.findByProgressToken(token);
        if (call != nullptr ? call->request.isCancelled() : queue_.isSilenced(token))
            return {};
        inFlight_.renew(call != nullptr ? call->ticket : noTicket);
    }
    if (const Json id = message.param("_meta")[revision::subscriptionKey]) {
        const Call* listen = queue_.findByTicket(ticketIn(id));
        return listen != nullptr ? std::optional(message.replaced(id, listen->message().id())) : std::nullopt;
    }
    return message;
}

bool Session::mustWait(const Call& call)
{
    const Method method = call.request.method();
    // What was meant for the new target must not run on the old one.
    const bool isHeld = (successor_ && windDown_.isMakingWay()) || !isEnabled_ || windDown_.holdsNewCalls();
    if (isHeld && !isAboutTask(method))
        return true;
    if (!call.message().isRequest() || describesServer(method))
        return false;
    return !roots_.isOver() || (retrier_.holdsUnsafeCalls() && !call.request.isSafe());
}

void Session::callEnded(Call& call, const Outcome& outcome)
{
    if (!outcome)
        return retrier_.recover(call, outcome.error());
    if (call.number == rootsAnswer_)
        roots_.noteDelivery();
    if (outcome->result()) {
        connection_.replay().record(call.message());
        if (call.request.method() == Method::Discover)
            connection_.expectExit(false);
    }
    retrier_.noteSuccess(call);
    tasks_.noteReply(call.message(), *outcome);
    const bool wasAwaited = call.isAwaited();
    const bool wasTrial = call.isTrial;
    dispatcher_.answer(call, *outcome);
    if (wasAwaited) {
        signIn_.noteSuccess();
        breaker_.earn();
    }
    if (wasTrial)
        breaker_.close();
}

// The connection's side.

bool Session::awaitsHandshake()
{
    return queue_.find(handshake_) != nullptr;
}

void Session::handshakeEnded(const Outcome& outcome)
{
    if (outcome)
        state_.handshake = outcome->result();
    if (Call* call = queue_.find(handshake_))
        outcome ? dispatcher_.answer(*call, *outcome) : retrier_.report(*call, outcome.error());
}

void Session::sessionEnded()
{
    for (const Message& cancellation : questions_.withdrawAll())
        sendDown(cancellation);
    state_.handshake = {};
    stall_.reset();
    tasks_.clear();
}

void Session::becameReady(bool isNewSession)
{
    breaker_.serverReturned(context().now());
    roots_.noteReady();
    state_.generation += isNewSession ? 1 : 0;
}

// After every event.

void Session::settle()
{
    if (isEnabled_ && connection_.is<Connection::Idle>() && !queue_.buffer().empty())
        connection_.reopen();
    if (isEnabled_ && (windDown_.goal() == Goal::None || windDown_.goal() == Goal::Drain)) {
        const auto isWaiting = [](const Call& call) {
            return call.message().isRequest() && !call.request.isBackground;
        };
        connection_.update(*this, connection_.is<Connection::Backoff>() && queue_.any(isWaiting));
    }
    // The filters go first: they may answer what would fail here, or list the tools before calls are sent.
    publishState();
    if (!events_.isEmpty())
        return;

    failHopeless();
    if (windDown_.goal() != Goal::None)
        finishWindingDown();
    retrier_.probeOverload();
    dispatcher_.flush();
    if (connection_.is<Connection::Ready>() && !dispatcher_.isPaused) {
        tasks_.poll();
        const auto isRunning = [](const Call& call) { return call.phase == Phase::Sent && call.isAwaited(); };
        stall_.update(!policy().isBehindWorker && queue_.hasUnbuffered() && queue_.any(isRunning));
    }
    stopWhenIdle();
    publishState();
    updateHealth();
}

/// Fails the buffered calls that have nothing to wait for.
void Session::failHopeless()
{
    if (!isEnabled_) {
        // An endless request waits until the server is switched on again.
        const auto isAffected = [](const Call& call) { return isBuffered(call) && !call.history.isEndless; };
        queue_.forEach(isAffected, [this](Call& call) { dispatcher_.fail(call, ErrorText::switchedOff()); });
    } else if (connection_.is<Connection::Failed>()) {
        dispatcher_.failBuffered(ErrorText::gaveUp(connection_.error()));
    } else if (dispatcher_.isClientLeaving && (connection_.is<Connection::Backoff>() || breaker_.isOpen())) {
        dispatcher_.failBuffered(connection_.needsSignIn() ? dispatcher_.signInError()
                                                           : ErrorText::closing(dispatcher_.reason().message));
    }
}

void Session::finishWindingDown()
{
    const auto mayFinish = [this](const Call& call) {
        return delaysTheEnd(call) && (isBuffered(call) || call.due == never || call.due < windDown_.deadline());
    };
    const bool isBusy = windDown_.goal() == Goal::Drain ? queue_.any(mayFinish) : hasCallsInFlight();
    if ((isBusy && !context().hasReached(windDown_.deadline()))
        || (windDown_.goal() == Goal::Restart && connection_.is<Connection::Closing>()))
        return;

    const Goal goal = windDown_.finish();
    const QString reason = dispatcher_.reason().message;
    if (goal != Goal::Abort) {
        inFlight_.failAll(Failure::maybeRan(ErrorCode::Closed, reason),
                          Message::cancellation("0"_json, "Bridgekeeper is closing the session."));
    }
    if (goal == Goal::Restart)
        return connection_.beginRestart([this] { events_.run([this] { finishRestart(); }); });

    events_.stop();
    connection_.close([this] { host_.upstreamClosed(); });
    if (goal != Goal::HandBack)
        queue_.forEach([](const Call&) { return true; },
                       [&](Call& call) { dispatcher_.fail(call, ErrorText::closing(reason)); });
    host_.sessionFinished(isBusy);
}

void Session::finishRestart()
{
    if (windDown_.goal() == Goal::Restart)
        windDown_.finish();
    if (successor_) {
        inFlight_.setUpstream(std::exchange(successor_, nullptr));
        inFlight_.upstream().setPaused(dispatcher_.isPaused);
    }
    connection_.finishRestart();
}

void Session::stopWhenIdle()
{
    // A subscriber waits for notifications, which a stopped server cannot send.
    const bool isUnused = policy().idleStop > 0ms && connection_.is<Connection::Ready>() && queue_.isEmpty()
                          && tasks_.isEmpty() && !connection_.replay().hasSubscriptions();
    idleSince_ = isUnused ? std::min(idleSince_, context().now()) : never;
    if (isUnused && context().hasReached(idleSince_ + policy().idleStop))
        connection_.stopIdle();
}

void Session::publishState()
{
    state_.status = isEnabled_ ? statusOf(connection_, breaker_) : ServerState::Status::Off;
    if (publishedState_ != state_)
        host_.serverStateChanged(publishedState_ = state_);
}

void Session::updateHealth()
{
    Health health =
        isEnabled_ ? healthOf(connection_, breaker_, dispatcher_.reason(), stall_.isStalled()) : Health{State::Off};
    health.buffered = static_cast<int>(queue_.buffer().size());
    health.dropped = dispatcher_.dropped();
    if (std::exchange(health_, health) != health)
        host_.healthUpdated();
}

} // namespace bk
