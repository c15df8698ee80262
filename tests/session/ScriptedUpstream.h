// An upstream that does what a test tells it to. Left alone, it answers everything at once, except that
// tool calls and endless requests stay open.
#pragma once

#include "relay/Upstream.h"
#include "tests/session/Failures.h"

#include <map>
#include <set>

namespace bk::test {

class ScriptedUpstream : public Upstream {
public:
    void open(Listener& newListener) override;
    void send(const Outgoing& outgoing) override;
    void abandon(Ticket ticket) override { pending.erase(ticket); }
    void close(std::function<void()> done) override;
    void setPaused(bool isPaused) override { paused = isPaused; }
    bool mayResume() const override { return keepsSessions; }
    void hint(Hint hint) override { signIns += hint == Hint::SignInWanted ? 1 : 0; }
    /// Each opening starts another process.
    std::optional<qint64> pid() const override { return opens; }

    /// The messages that arrived since the last look, as in "initialize initialized call:7".
    QString heard();
    /// These end the oldest open message of this name, as heard() spells it.
    void answer(const QString& name);
    void fail(const QString& name, const Failure& failure);
    void answer(Ticket ticket);
    void fail(Ticket ticket, const Failure& failure);
    /// Loses the connection, and then every open message.
    void lose(const Failure& failure);
    void says(const Message& message, const QString& duringCall = {});

    /// While set, nothing arrives.
    std::optional<Failure> outage;
    std::map<Method, Failure> failures;
    std::set<Method> stalled{Method::CallTool, Method::Listen, Method::TaskResult};
    /// Results in place of the usual ones.
    std::map<Method, Json> results;
    /// While set, close() leaves its caller waiting for `closed`.
    bool isSlowToClose = false;
    std::function<void()> closed;
    Json tools = R"([{"name":"read","annotations":{"readOnlyHint":true}},{"name":"charge"}])"_json;
    bool keepsSessions = false;
    std::function<void(const Message&)> onArrival;

    Listener* listener = nullptr;
    std::map<Ticket, Message> pending;
    Message last;
    int opens = 0;
    int sends = 0;
    int signIns = 0;
    bool paused = false;

private:
    Ticket ticketOf(const QString& name) const;

    QStringList heard_;
};

/// A short name: "call:7", "answer:0", "tools/list". A call is named by its progress token, as its id is a ticket.
QString shortName(const Message& message);

} // namespace bk::test
