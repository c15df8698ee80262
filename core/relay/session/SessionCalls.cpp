// Calls on their way: sending, timeouts, replies, and the server's own messages.
#include "relay/session/Session.h"

namespace bk {
namespace {

constexpr Duration pingTimeout = 10s;

/// Python's SDK refuses the probe for a newer revision as a request with invalid params.
bool saysUnknownMethod(const Message& request, const Message& reply)
{
    return reply.hasError(RpcError::MethodNotFound)
           || (request.method() == Method::Discover && reply.hasError(RpcError::InvalidParams));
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

Call& Session::sendPing(Purpose purpose)
{
    return sendOwn(purpose, Message::request(ownId(), Method::Ping));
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
        if (ticket == rootsAnswer_)
            roots_.noteDelivery(now_);
        if (calls_.find(ticket) != nullptr && calls_.take(ticket).purpose == Purpose::Step)
            nextStep();
    });
}

void Session::received(const Message& message, Ticket origin)
{
    handle([this, message, origin] {
        if (message.isRequest()) {
            // The answer would reach a session that did not ask.
            if (const Call* call = calls_.find(origin); !isOpen_ || (call != nullptr && call->epoch != epoch_))
                return;
            if (questions_.isFull()) {
                sendOwn(Purpose::Aside, Questions::refusalOf(message));
                return;
            }
            const Message question = questions_.ask(message, origin, ownId());
            if (message.methodName().toString() == "roots/list" && origin == noTicket && !roots_.wasAsked()) {
                roots_.noteQuestion(question.id());
                listings_.noteRootsQuestion();
            }
            return host_.toClient(question);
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
    if (result && request.method() == Method::CallTool && call.epoch == epoch_)
        result = stateLoss_.annotate(result, upstream_->pid(), config_.server);
    host_.toClient(reply.withResult(result).withId(request.id()));
}

void Session::refuse(Ticket ticket, const Verdict& verdict)
{
    const Call call = calls_.take(ticket);
    if (!call.awaitsReply())
        return;
    const bool mayHaveRun = call.mayHaveRun || call.isInDoubt || call.phase == Phase::Sent;
    const QString text = verdict.text(config_.server, mayHaveRun, call.history.isSafe);
    // This is what an older server would say, and it makes the client fall back to the handshake.
    if (call.message.method() == Method::Discover)
        host_.toClient(Message::errorReply(call.message.id(), RpcError::MethodNotFound, text));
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
        sendOwn(Purpose::Aside, call.alias ? cancellation.withParam("requestId", call.alias) : cancellation);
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
