#include "tests/session/ScriptedUpstream.h"

namespace bk::test {
namespace {

/// Far more than any test needs, so that a busy loop fails instead of hanging.
constexpr int maxContacts = 100'000;

} // namespace

QString shortName(const Message& message)
{
    if (message.isResponse())
        return "answer:" + message.id().bytes();
    if (message.method() == Method::CallTool)
        return "call:" + message.progressToken().bytes();
    return message.json()["method"].toText().remove("notifications/");
}

void ScriptedUpstream::open(Listener& newListener)
{
    listener = &newListener;
    if (++opens > maxContacts)
        qFatal("the session reconnects without end");
    outage ? listener->lost(*outage) : listener->opened();
}

void ScriptedUpstream::send(const Outgoing& outgoing)
{
    const Ticket ticket = outgoing.ticket;
    const Message& message = outgoing.message;
    if (++sends > maxContacts)
        qFatal("the session sends without end");
    if (outage)
        return listener->failed(ticket, *outage);
    last = message;
    const auto cancelled = pending.find(ticketIn(message.param("requestId")));
    heard_ << (cancelled == pending.end() ? shortName(message)
                                          : shortName(cancelled->second).replace("call", "cancelled"));
    pending.insert_or_assign(ticket, message);
    if (onArrival)
        onArrival(message);
    if (const auto failure = failures.find(message.method()); failure != failures.end())
        fail(ticket, failure->second);
    else if (!stalled.contains(message.method()))
        answer(ticket);
}

void ScriptedUpstream::close(std::function<void()> done)
{
    pending.clear();
    if (isSlowToClose)
        closed = std::move(done);
    else if (done)
        done();
}

QString ScriptedUpstream::heard()
{
    return std::exchange(heard_, {}).join(' ');
}

void ScriptedUpstream::answer(const QString& name)
{
    answer(ticketOf(name));
}

void ScriptedUpstream::fail(const QString& name, const Failure& failure)
{
    fail(ticketOf(name), failure);
}

void ScriptedUpstream::answer(Ticket ticket)
{
    const Message message = std::move(pending.extract(ticket).mapped());
    if (!message.isRequest())
        return listener->accepted(ticket);
    Json result = R"({"content":[]})"_json;
    if (results.contains(message.method()))
        result = results.at(message.method());
    else if (message.method() == Method::Initialize || message.method() == Method::Discover)
        result = R"({"capabilities":{"tools":{}},"serverInfo":{"name":"real"}})"_json;
    else if (message.method() == Method::ListTools)
        result = Json().with("tools", tools);
    listener->replied(ticket, Message::reply(message.id(), result));
}

void ScriptedUpstream::fail(Ticket ticket, const Failure& failure)
{
    pending.erase(ticket);
    listener->failed(ticket, failure);
}

void ScriptedUpstream::lose(const Failure& failure)
{
    const auto carried = std::exchange(pending, {});
    listener->lost(failure);
    for (const auto& [ticket, message] : carried)
        listener->failed(ticket, failure);
}

void ScriptedUpstream::says(const Message& message, const QString& duringCall)
{
    listener->received(message, duringCall.isEmpty() ? noTicket : ticketOf(duringCall));
}

Ticket ScriptedUpstream::ticketOf(const QString& name) const
{
    for (const auto& [ticket, message] : pending) {
        if (shortName(message) == name)
            return ticket;
    }
    qFatal("%s is not open upstream", qPrintable(name));
}

} // namespace bk::test
