// The client's side of a session, its orders, and settle().
#include "relay/session/Session.h"

namespace bk {
namespace {

constexpr Duration windDownTime = 5s;

bool delaysTheEnd(const Call& call)
{
    return call.isClients() && !call.history.isEndless;
}

} // namespace

Session::Session(Host& host, const Clock& clock, Upstream& upstream, Breaker& breaker, SessionConfig config,
                 unsigned seed)
    : host_(host), clock_(clock), upstream_(&upstream), breaker_(breaker), config_(std::move(config)),
      reconnection_(Backoff(config_.retryInterval, seed)),
      idPrefix_(std::string(ownIdPrefix) + std::to_string(seed) + '-')
{
    listings_.useCatalogue(config_.catalogue);
    listings_.keepClientsApart(config_.isBehindWorker);
    QObject::connect(&breaker_, &Breaker::changed, &context_, [this] { handle([] {}); });
}

void Session::fromClient(const Message& message, Duration waited)
{
    handle([this, message, waited] { admit(message, waited); });
}

void Session::openWith(const Message& initialize)
{
    handle([this, initialize] { beginHandshake(initialize); });
}

void Session::tick()
{
    handle([this] {
        wakeAt_ = never;
        for (const Ticket ticket : calls_.where([](const Call&) { return true; })) {
            if (Call* call = calls_.find(ticket); call != nullptr && !standIn(*call) && now_ >= call->due)
                expire(*call);
            if (const Call* call = calls_.find(ticket))
                wakeBy(call->due);
        }
    });
}

void Session::setPaused(bool paused)
{
    // At once, because flush() must see the effect of its own writes.
    paused_ = paused;
    handle([this] {
        upstream_->setPaused(paused_);
        if (!paused_)
            renewTimeouts();
    });
}

void Session::retry()
{
    handle([this] {
        upstream_->reloadCredentials();
        breaker_.skipWait(now_);
        reconnection_.skipWait(now_);
        if (link_ == Link::Failed)
            connect();
    });
}

void Session::networkChanged()
{
    handle([this] {
        upstream_->refreshConnections();
        reconnection_.skipWait(now_);
    });
    tick();
}

void Session::check()
{
    handle([this] {
        if (canSend())
            sendPing(Purpose::Check);
    });
}

void Session::restart(Upstream& upstream, const SessionConfig& config)
{
    handle([this, &upstream, config] {
        successor_.emplace(&upstream, config);
        windDown(Goal::Restart);
    });
}

void Session::setEnabled(bool enabled)
{
    handle([this, enabled] {
        if (std::exchange(enabled_, enabled) != enabled)
            windDown(Goal::Restart);
    });
}

void Session::handBack()
{
    handle([this] { windDown(Goal::HandBack); });
}

void Session::hurry()
{
    handle([this] {
        hurried_ = true;
        upstream_->hurry();
    });
}

void Session::drain()
{
    hurry();
    handle([this] { windDown(Goal::End); });
}

bool Session::hasCallsInFlight() const
{
    return calls_.any([](const Call& call) { return delaysTheEnd(call) && call.phase != Phase::Waiting; });
}

void Session::admit(const Message& message, Duration waited)
{
    Message outgoing = message;
    if (message.isResponse()) {
        const auto question = questions_.answer(message);
        if (!question)
            return;
        outgoing = question->message;
        resumeAfter(*question);
    } else if (message.isNotification() && message.method() == Method::Cancelled) {
        return cancel(message);
    } else if (message.isNotification() && message.method() == Method::Initialized) {
        return; // Each upstream session gets one of ours, as a step.
    } else if (message.isRequest() && message.method() == Method::Ping) {
        return host_.toClient(Message::reply(message.id(), "{}"_json));
    } else if (message.isRequest() && calls_.findRequest(message.id()) != nullptr) {
        return host_.toClient(
            Message::errorReply(message.id(), RpcError::InvalidRequest, "A request with this id is still running."));
    } else if (const auto reply = message.isRequest() ? upstream_->ownReplyTo(message) : std::nullopt) {
        if (message.method() == Method::Initialize)
            beginHandshake(message);
        else if (link_ == Link::Idle)
            connect();
        return host_.toClient(*reply);
    }

    if (answerDozing(message))
        return;

    Call& call = calls_.add(
        {.message = std::move(outgoing), .phase = Phase::Waiting, .received = now_ - waited, .epoch = epoch_});
    call.history.isEndless = isEndless(message.method());
    if (message.isResponse() && roots_.isAnswer(message))
        rootsAnswer_ = call.ticket;
    if (goal_ == Goal::End && message.isRequest())
        return refuse(call.ticket, Verdict::closing({}));
    if (calls_.isOverfull() && !message.isResponse()) {
        ++dropped_;
        return refuse(call.ticket, Verdict::tooMuchAtOnce(Calls::maxCalls, Calls::maxBytes));
    }
    // The server may yet answer a cancelled request of the same id.
    if (message.isRequest() && calls_.isSilencedId(message.id()))
        call.alias = ownId();
    wasProbed_ = wasProbed_ || message.method() == Method::Discover;

    if (message.isRequest() && message.method() == Method::Initialize) {
        if (handshake_ != noTicket && calls_.find(handshake_) != nullptr)
            refuse(handshake_, Verdict::closing("the client sent a second handshake"));
        handshake_ = call.ticket;
        beginHandshake(message);
    } else if (link_ == Link::Idle || (link_ == Link::Failed && message.isRequest())) {
        connect();
    }
    dispatch(call);
}

void Session::beginHandshake(const Message& initialize)
{
    const bool isFirst = !replay_.hasHandshake();
    replay_.begin(initialize);
    listings_.begin(initialize.params());
    isEstablished_ = false;
    if (isFirst && isOpen_ && (link_ == Link::Ready || link_ == Link::Opening))
        beginSteps();
    else if (link_ != Link::Backoff && (isOpen_ || link_ != Link::Opening))
        connect();
}

void Session::cancel(const Message& cancellation)
{
    Call* call = calls_.findRequest(cancellation.param("requestId"));
    if (call == nullptr)
        return;
    // An earlier attempt may still be running.
    if (call->mayHaveRun && call->phase != Phase::Sent)
        calls_.silence(call->message);
    withdraw(*call, cancellation);
    calls_.take(call->ticket);
}

void Session::withdrawQuestions()
{
    for (const Questions::Closed& question : questions_.withdrawAll()) {
        host_.toClient(question.message);
        resumeAfter(question);
    }
}

Json Session::ownId()
{
    return Json::string(idPrefix_ + std::to_string(++lastOwnId_));
}

void Session::runDeferred()
{
    do {
        while (!deferred_.empty() && goal_ != Goal::Ended) {
            const auto event = std::move(deferred_.front());
            deferred_.pop_front();
            event();
        }
        if (goal_ != Goal::Ended)
            settle();
    } while (!deferred_.empty() && goal_ != Goal::Ended);
}

void Session::settle()
{
    if (!enabled_)
        refuseWaiting(Verdict::switchedOff());
    else if (hurried_ && (link_ == Link::Backoff || breaker_.isOpen()))
        refuseWaiting(needsLogin_ ? signInVerdict() : Verdict::closing(reason()));
    if (goal_ != Goal::Run)
        finishWindingDown();
    if (goal_ == Goal::Ended)
        return;
    settleLink();
    settleBreaker();
    relist();
    flush();
    trim();
    stopWhenIdle();
    updateHealth();
}

void Session::wakeBy(Instant time)
{
    if (time < wakeAt_)
        host_.wakeAt(wakeAt_ = time);
}

void Session::windDown(Goal goal)
{
    if (goal <= goal_)
        return;
    goal_ = goal;
    goalDeadline_ = now_ + windDownTime;
}

void Session::finishWindingDown()
{
    const auto mayFinish = [this](const Call& call) {
        return delaysTheEnd(call) && (call.phase != Phase::Resting || call.due < goalDeadline_);
    };
    const bool isBusy = goal_ == Goal::End ? calls_.any(mayFinish) : hasCallsInFlight();
    if (isBusy && now_ < goalDeadline_)
        return wakeBy(goalDeadline_);

    const Goal goal = std::exchange(goal_, Goal::Run);
    const bool wasInUse = link_ != Link::Idle || (replay_.hasHandshake() && !config_.isLazy && !hasStoppedIdle_)
                          || !calls_.buffer().empty();
    for (const Ticket ticket : calls_.where(&Call::isClients)) {
        Call& call = *calls_.find(ticket);
        call.mayHaveRun = call.mayHaveRun || call.phase == Phase::Sent;
        if (call.phase == Phase::Sent && call.message.isRequest())
            withdraw(call, Message::cancellation(call.message.id(), "Bridgekeeper is closing the session."));
        if (goal == Goal::End || (call.phase == Phase::Sent && !call.history.isEndless) || call.phase == Phase::Doubted)
            refuse(ticket, Verdict::closing(isDown() ? reason() : QString()));
        else
            hold(call);
    }
    if (goal != Goal::Restart) {
        withdrawQuestions();
        goal_ = Goal::Ended;
        return host_.ended(isBusy ? Ending::TimedOut : Ending::Drained);
    }

    closeUpstream(Link::Idle);
    if (const auto successor = std::exchange(successor_, {})) {
        std::tie(upstream_, config_) = *successor;
        upstream_->setPaused(paused_);
        listings_.useCatalogue(config_.catalogue);
        listings_.keepClientsApart(config_.isBehindWorker);
    }
    reconnection_.setInterval(config_.retryInterval);
    lastError_.clear();
    needsLogin_ = false;
    if (!enabled_)
        refuseWaiting(Verdict::switchedOff());
    else if (wasInUse)
        connect();
}

void Session::updateHealth()
{
    Health health{.buffered = static_cast<int>(calls_.buffer().size()), .dropped = dropped_, .lastError = reason()};
    if (!enabled_) {
        health.state = State::Off;
    } else if (needsLogin_ && link_ != Link::Failed) {
        health.state = State::NeedsLogin;
    } else if (reconnection_.isInOutage()) {
        health.state = State::Reconnecting;
        health.attempt = reconnection_.attempt();
        health.retryAt = reconnection_.retryAt();
    } else if (link_ == Link::Ready && breaker_.isOpen()) {
        health.state = State::Overloaded;
        health.attempt = breaker_.attempt();
        health.retryAt = breaker_.probeAt();
    } else if (link_ == Link::Failed) {
        health.state = State::Failed;
    } else if (link_ != Link::Idle) {
        health.state = link_ == Link::Ready ? State::Connected : State::Starting;
    }
    if (std::exchange(health_, health) != health)
        host_.healthChanged();
}

} // namespace bk
