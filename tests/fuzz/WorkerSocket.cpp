// The input is what a peer of any release writes to the worker socket. Each end of the socket gets it.
#include "relay/filters/pager/ResultStore.h"
#include "tests/fuzz/Input.h"
#include "tests/fuzz/Targets.h"
#include "tests/fuzz/Wire.h"
#include "tests/session/SessionFixture.h"
#include "transport/downstream/ConnectDownstream.h"
#include "transport/upstream/WorkerUpstream.h"

#include <QCoreApplication>

#include <csignal>

namespace bk::fuzz {
namespace {

using workerLink::ControlLine;

struct Outcomes : Upstream::Listener {
    void opened() override {}
    void replied(Ticket ticket, const Message& /*reply*/) override { ended.insert(ticket); }
    void accepted(Ticket ticket) override { ended.insert(ticket); }
    void failed(Ticket ticket, const Failure& /*failure*/) override { ended.insert(ticket); }
    void received(const Message& message, Ticket /*origin*/) override { REQUIRE(!message.isResponse()); }
    void lost(const Failure& /*failure*/) override { ++losses; }

    std::multiset<Ticket> ended;
    int losses = 0;
};

/// Writes the text, gives the other end a turn to answer, and ends the connection.
void sayAndLeave(std::unique_ptr<LineStream> peer, const QByteArray& text)
{
    peer->write(text);
    runUntil([&peer] { return peer->stream().bytesWritten() == peer->stream().bytesQueued(); });
    QCoreApplication::processEvents();
    peer->stream().readAvailable();
}

/// Whatever the worker says before it ends, each request of `connect` has one outcome.
void checkConnectsEnd(const QByteArray& text)
{
    Outcomes outcomes;
    std::optional<WorkerUpstream> upstream;
    auto worker = acceptFrom([&](const QString& path) { upstream.emplace(path).open(outcomes); });
    for (const Ticket ticket : {1, 2, 3})
        upstream->send({ticket, Message::request(idFor(ticket), Method::CallTool)});
    sayAndLeave(std::make_unique<LineStream>(std::move(worker)), text);
    runUntil([&outcomes] { return outcomes.losses > 0; });
    REQUIRE(outcomes.losses == 1 && outcomes.ended == std::multiset<Ticket>({1, 2, 3}));
}

/// Whatever `connect` says before it leaves, the worker writes only control lines and messages, and lets go of it.
void checkWorkersEnd(const QByteArray& text)
{
    auto streams = connectedStreams();
    test::ScriptedUpstream upstream;
    upstream.stalled.erase(Method::CallTool);
    upstream.onArrival = [](const Message& message) { REQUIRE(isJsonLine(message.json())); };
    Breaker breaker{Backoff(defaultRetryInterval, 1)};
    Relay relay({.downstream = std::make_unique<ConnectDownstream>(std::move(streams.first)),
                 .upstream = test::borrowed(upstream),
                 .policy = {.entry = "docs", .maxResultBytes = 1000},
                 .clock = systemClock(),
                 .breaker = breaker,
                 .results = std::make_shared<ResultStore>()});
    relay.start();
    int finishes = 0;
    QObject::connect(&relay, &Relay::finished, [&finishes] { ++finishes; });

    auto client = std::make_unique<LineStream>(std::move(streams.second));
    QObject::connect(client.get(), &LineStream::lineReceived, [](const Line& line) {
        const auto control = workerLink::controlLineIn(line);
        REQUIRE(control ? control->kind != ControlLine::Kind::Unknown : messagesIn(line.text).has_value());
    });
    sayAndLeave(std::move(client), text);
    runUntil([&finishes] { return finishes > 0; });
    REQUIRE(finishes == 1);
}

void checkControlLinesSurvive(const QByteArray& text)
{
    auto streams = connectedStreams();
    LineStream sender(std::move(streams.first));
    LineStream receiver(std::move(streams.second));
    std::deque<ControlLine> underWay;
    QObject::connect(&receiver, &LineStream::lineReceived, [&underWay](const Line& line) {
        const ControlLine arrived = workerLink::controlLineIn(line).value();
        REQUIRE(!underWay.empty() && arrived.kind == underWay.front().kind && arrived.value == underWay.front().value);
        underWay.pop_front();
    });
    for (const QByteArray& line : text.split('\n')) {
        if (const auto control = workerLink::controlLineIn({line}))
            workerLink::send(sender, underWay.emplace_back(*control));
    }
    runUntil([&underWay] { return underWay.empty(); });
}

} // namespace

void checkWorkerSocket(const QByteArray& input)
{
    // As in the programs: a peer may have left.
    std::signal(SIGPIPE, SIG_IGN);
    const QByteArray text = expanded(input);
    checkConnectsEnd(text);
    checkWorkersEnd(text);
    checkControlLinesSurvive(text);
}

} // namespace bk::fuzz
