// Several clients on one scripted server.
#include "transport/upstream/shared/Multiplexer.h"

#include "base/protocol/Revision.h"
#include "tests/session/ScriptedUpstream.h"
#include "tests/support/Suite.h"

#include <QTest>

namespace bk::test {

class MultiplexerTest : public QObject {
    Q_OBJECT
private slots:
    void oneHandshakeServesEachClientInItsRevision();
    void theProcessRunsUntilTheLastClientCloses();
    void aHandshakeThatHangsGetsANewProcess();
    void subscriptionsAreCounted();
    void aStatelessClientsSubscriptionKeepsItsId();
    void aQuestionGoesToTheOnlyCaller();
    void aQuestionThatMayBeAboutAnothersCancelledCallIsRefused();
    void logMessagesReachOnlyThoseTheyMayConcern();
    void aClientThatStopsReadingHoldsUpNobody();
    void aCrashIsOneRestartAndALoopBacksOff();
    void noClientSeesAnothersMessages();
};

namespace {

Message parsed(const QByteArray& members)
{
    return Message::from(Json::parse(R"({"jsonrpc":"2.0",)" + members + '}').value()).value();
}

struct TestClient : Upstream::Listener {
    explicit TestClient(Multiplexer& multiplexer) : upstream(multiplexer.makeUpstream()) {}

    void opened() override {}
    void replied(Ticket ticket, const Message& reply) override { inbox.push_back(reply.withId(ids.at(ticket))); }
    void accepted(Ticket /*ticket*/) override {}
    void failed(Ticket /*ticket*/, const Failure& failure) override { errors.push_back(failure.code); }
    void received(const Message& message, Ticket /*origin*/) override { inbox.push_back(message); }
    void lost(const Failure& failure) override { losses.push_back(failure.code); }

    Ticket send(const Message& message)
    {
        const Outgoing outgoing = Outgoing::of(message, false);
        ids[lastTicket = outgoing.ticket] = message.id();
        upstream->send(outgoing);
        return outgoing.ticket;
    }
    void join(const Json& params = R"({"capabilities":{"elicitation":{}}})"_json)
    {
        upstream->open(*this);
        send(Message::request("0"_json, Method::Initialize, params));
        send(Message::notification(Method::Initialized));
        greeting = inbox.empty() ? Json() : inbox.back().result();
        inbox.clear();
    }
    /// Its id and progress token count the client's calls, so all clients use the same ones.
    Ticket call(const Json& name = R"("work")"_json)
    {
        const Json id = Json::number(++calls);
        return send(Message::request(id, Method::CallTool,
                                     Json::object({{"name", name}, {"_meta", Json().with("progressToken", id)}})));
    }
    void cancel(Ticket ticket)
    {
        send(Message::cancellation(idFor(ticket), "enough"));
        upstream->abandon(ticket);
    }
    QString heard()
    {
        QStringList names;
        for (const Message& message : std::exchange(inbox, {}))
            names += shortName(message);
        return names.join(' ');
    }

    std::unique_ptr<Upstream> upstream;
    /// The client's own, as a Session would keep them.
    std::map<Ticket, Json> ids;
    Ticket lastTicket = noTicket;
    int calls = 0;
    Json greeting;
    std::vector<Message> inbox;
    std::vector<ErrorCode> errors;
    std::vector<ErrorCode> losses;
};

struct SharedServer : Clock {
    Instant now() const override { return time; }
    void joinBoth()
    {
        ann.join();
        bob.join();
        server->heard();
    }
    void answerOldest(const Message& reply) const
    {
        const auto request = server->pending.extract(server->pending.begin());
        server->listener->replied(request.key(), reply.withId(request.mapped().id()));
    }

    Instant time{1h};
    std::unique_ptr<ScriptedUpstream> transport = std::make_unique<ScriptedUpstream>();
    ScriptedUpstream* server = transport.get();
    Multiplexer multiplexer{std::move(transport), *this, 5s};
    TestClient ann{multiplexer};
    TestClient bob{multiplexer};
};

const Message toolsChanged = Message::notification(Method::ToolsChanged);

Message logAt(const QByteArray& level)
{
    return parsed(R"("method":"notifications/message","params":{"level":")" + level + R"("})");
}

} // namespace

void MultiplexerTest::oneHandshakeServesEachClientInItsRevision()
{
    SharedServer t;
    t.server->stalled.insert(Method::Initialize);
    t.ann.join(R"({"protocolVersion":"2025-11-25"})"_json);
    t.answerOldest(parsed(R"("id":0,"result":{"protocolVersion":"2025-06-18","capabilities":{"tasks":{}}})"));
    t.bob.join(R"({"protocolVersion":"2024-11-05"})"_json);
    QCOMPARE(t.ann.inbox.at(0).result()["protocolVersion"].toText(), "2025-06-18");
    QCOMPARE(t.bob.greeting.bytes(), R"({"protocolVersion":"2024-11-05","capabilities":{}})");

    t.bob.send(Message::request("1"_json, Method::Discover));
    QVERIFY(t.bob.inbox.at(0).error());
    QCOMPARE(t.server->heard(), "initialize initialized");
    QCOMPARE(t.server->opens, 1);
}

void MultiplexerTest::theProcessRunsUntilTheLastClientCloses()
{
    SharedServer t;
    t.joinBoth();
    t.ann.call();
    const QString id = t.server->last.id().bytes();
    int closed = 0;
    t.ann.upstream->close([&closed] { ++closed; });
    QCOMPARE(t.server->heard(), QString("call:%1 cancelled:%1").arg(id));
    t.ann.join();
    QCOMPARE(t.server->opens, 1);

    t.ann.upstream->close([&closed] { ++closed; });
    t.bob.upstream->close([&closed] { ++closed; });
    QCOMPARE(closed, 3);
    t.bob.join();
    QCOMPARE(t.server->opens, 2);
}

void MultiplexerTest::aHandshakeThatHangsGetsANewProcess()
{
    SharedServer t;
    t.server->stalled.insert(Method::Initialize);
    t.joinBoth();
    t.ann.upstream->open(t.ann);
    QCOMPARE(t.server->opens, 2);
    QCOMPARE(t.bob.losses, std::vector{failures::unreachable.code});
}

void MultiplexerTest::subscriptionsAreCounted()
{
    SharedServer t;
    t.joinBoth();
    const Json notes = R"({"uri":"file:///notes"})"_json;
    t.ann.send(Message::request("1"_json, Method::Subscribe, notes));
    t.bob.send(Message::request("1"_json, Method::Subscribe, notes));
    t.ann.send(Message::request("2"_json, Method::Unsubscribe, notes));
    QCOMPARE(t.server->heard(), "resources/subscribe");

    t.server->says(parsed(R"("method":"notifications/resources/updated","params":{"uri":"file:///notes/a"})"));
    t.server->says(parsed(R"("method":"notifications/resources/updated","params":{"uri":"file:///notes2"})"));
    t.server->says(toolsChanged);
    QCOMPARE(t.ann.heard(), "answer:1 answer:2 tools/list_changed");
    QCOMPARE(t.bob.heard(), "answer:1 resources/updated tools/list_changed");
    t.bob.upstream->close({});
    QCOMPARE(t.server->heard(), "resources/unsubscribe");
}

void MultiplexerTest::aStatelessClientsSubscriptionKeepsItsId()
{
    SharedServer t;
    t.server->stalled.insert({Method::Initialize, Method::Discover});
    t.ann.upstream->open(t.ann);
    t.answerOldest(Message::errorReply({}, RpcError::MethodNotFound, "no handshake"));
    t.answerOldest(parsed(R"("id":0,"result":{"supportedVersions":["2026-07-28"],"capabilities":{}})"));
    t.bob.join();
    t.ann.send(Message::request(R"("mine")"_json, Method::Listen, Json().with("_meta", revision::metaFor({}))));

    const Json meta = Json().with(revision::subscriptionKey, t.server->last.id());
    t.server->says(Message::notification(Method::Acknowledged, Json().with("_meta", meta)));
    t.server->says(Message::notification(Method::ToolsChanged, Json().with("_meta", meta)));
    QCOMPARE(t.ann.inbox.at(0).param("_meta")[revision::subscriptionKey], idFor(t.ann.lastTicket));
    QCOMPARE(t.ann.heard(), "subscriptions/acknowledged tools/list_changed");
    QCOMPARE(t.bob.heard(), "");
}

void MultiplexerTest::aQuestionGoesToTheOnlyCaller()
{
    SharedServer t;
    t.joinBoth();
    const auto isRefused = [&t](const QByteArray& method) {
        t.server->last = {};
        t.server->says(parsed(R"("id":9,"method":")" + method + '"'));
        return static_cast<bool>(t.server->last.error());
    };
    QVERIFY(isRefused("elicitation/create"));
    QVERIFY(!isRefused("ping") && t.server->last.result());

    t.ann.call();
    QVERIFY(isRefused("sampling/createMessage"));
    QVERIFY(!isRefused("elicitation/create"));
    QCOMPARE(t.ann.heard(), "elicitation/create");
    t.server->heard();
    t.bob.send(Message::reply("9"_json, "{}"_json));
    QCOMPARE(t.server->heard(), "");
    t.ann.send(Message::reply("9"_json, "{}"_json));
    QCOMPARE(t.server->heard(), "answer:9");

    t.bob.call();
    QVERIFY(isRefused("elicitation/create"));
    QCOMPARE(t.ann.heard() + t.bob.heard(), "");
}

void MultiplexerTest::aQuestionThatMayBeAboutAnothersCancelledCallIsRefused()
{
    const Message question = parsed(R"("id":9,"method":"elicitation/create")");
    for (const bool hasLeft : {false, true}) {
        SharedServer t;
        t.joinBoth();
        t.ann.cancel(t.ann.call());
        if (hasLeft)
            t.ann.upstream.reset();
        t.bob.call();
        t.time += 29s;
        t.server->says(question);
        QVERIFY(t.server->last.error());
        QCOMPARE(t.bob.heard(), "");

        t.time += 1s;
        t.server->says(question);
        QCOMPARE(t.bob.heard(), "elicitation/create");
    }
}

void MultiplexerTest::logMessagesReachOnlyThoseTheyMayConcern()
{
    SharedServer t;
    t.joinBoth();
    t.ann.send(Message::request("1"_json, Method::SetLevel, R"({"level":"debug"})"_json));
    t.bob.send(Message::request("1"_json, Method::SetLevel, R"({"level":"error"})"_json));
    QCOMPARE(t.server->last.param("level").toText(), "debug");
    t.server->says(logAt("info"));
    t.server->says(logAt("error"));
    QCOMPARE(t.ann.heard(), "answer:1 message message");
    QCOMPARE(t.bob.heard(), "answer:1 message");

    const Ticket call = t.ann.call();
    t.server->says(logAt("error"));
    t.bob.call();
    t.server->says(logAt("error"));
    t.ann.cancel(call);
    t.server->says(logAt("error"));
    QCOMPARE(t.ann.heard(), "message");
    QCOMPARE(t.bob.heard(), "");
    t.time += 5s;
    t.server->says(logAt("error"));
    QCOMPARE(t.bob.heard(), "message");
}

void MultiplexerTest::aClientThatStopsReadingHoldsUpNobody()
{
    SharedServer t;
    t.joinBoth();
    t.ann.upstream->setPaused(true);
    const Message chatter = logAt(QByteArray(100'000, 'x'));
    for (int n = 0; n < 100; ++n) {
        t.server->says(chatter);
        t.server->says(toolsChanged);
    }
    QVERIFY(!t.server->paused);
    QCOMPARE(t.bob.inbox.size(), 200);
    QCOMPARE(std::exchange(t.ann.inbox, {}).size(), 21);
    t.ann.upstream->setPaused(false);
    QCOMPARE(t.ann.heard(), "tools/list_changed");
}

void MultiplexerTest::aCrashIsOneRestartAndALoopBacksOff()
{
    SharedServer t;
    t.joinBoth();
    t.ann.call();
    t.server->lose(failures::crashed);
    QCOMPARE(t.ann.errors, std::vector{failures::crashed.code});
    QCOMPARE(t.bob.losses, std::vector{failures::crashed.code});
    t.joinBoth();
    QCOMPARE(t.server->opens, 2);

    t.server->lose(failures::crashed);
    t.joinBoth();
    QCOMPARE(t.server->opens, 2);
    t.time += 4250ms;
    t.joinBoth();
    QCOMPARE(t.server->opens, 3);
}

void MultiplexerTest::noClientSeesAnothersMessages()
{
    constexpr unsigned clients = 4;
    size_t checked = 0;
    for (unsigned seed = 1; seed <= 50; ++seed) {
        std::mt19937 random(seed);
        SharedServer t;
        std::deque<TestClient> attached;
        for (unsigned n = 0; n < clients; ++n)
            attached.emplace_back(t.multiplexer).join();
        // Each call is named for its client and id, and the server repeats that name in all it says about the call.
        std::vector<Message> calls;
        Json cancelled;
        t.server->onArrival = [&](const Message& message) {
            if (message.method() == Method::CallTool)
                calls.push_back(message);
            else if (message.method() == Method::Cancelled)
                cancelled = std::ranges::find(calls, message.param("requestId"), &Message::id)->param("name");
        };
        for (int step = 0; step < 300; ++step) {
            const unsigned who = random() % clients;
            TestClient& client = attached[who];
            const auto nameOf = [who](int id) { return Json::text(QString("%1:%2").arg(who).arg(id)); };
            const unsigned action = calls.empty() ? 0 : random() % 20;
            if (action < 6) {
                client.call(nameOf(client.calls + 1));
            } else if (action < 11) {
                const Message& call = calls[calls.size() - 1 - random() % std::min<size_t>(calls.size(), 8)];
                t.server->says(
                    Message::notification(Method::Progress, call.param("_meta").with("name", call.param("name"))));
            } else if (action < 16 && !t.server->pending.empty()) {
                t.answerOldest(Message::reply("0"_json, t.server->pending.begin()->second.params()));
            } else if (action < 18) {
                const Ticket ticket = client.lastTicket;
                cancelled = {};
                client.cancel(ticket);
                QVERIFY(!cancelled || cancelled == nameOf(client.calls));
            } else if (action == 18) {
                client.upstream->close({});
                client.join();
            } else {
                t.time += 10s;
                t.server->lose(failures::crashed);
                for (TestClient& each : attached)
                    each.join();
            }
            for (unsigned n = 0; n < clients; ++n) {
                for (const Message& message : std::exchange(attached[n].inbox, {})) {
                    const Json id = message.isResponse() ? message.id() : message.param("progressToken");
                    const Json name = message.isResponse() ? message.result()["name"] : message.param("name");
                    QCOMPARE(name.toText(), QString("%1:%2").arg(n).arg(QString(id.bytes())));
                    ++checked;
                }
            }
        }
        t.server->onArrival = {};
    }
    QVERIFY(checked > 1000);
}

const Suite<MultiplexerTest> multiplexerSuite;

} // namespace bk::test

#include "MultiplexerTest.moc"
