// Drives two sessions of one entry through random schedules, and checks the design's promises.
#include "tests/session/SessionFixture.h"
#include "tests/support/Suite.h"

#include <QTest>

namespace bk::test {

class ScheduleTest : public QObject {
    Q_OBJECT
private slots:
    void everyScheduleKeepsThePromises();
};

namespace {

const std::array everyFailure{
    failures::refused,           failures::unreachable,        failures::misconfigured,  failures::overloaded,
    failures::overloadedFor(2s), failures::overloadedFor(60s), failures::sessionLost,    failures::needsLogin,
    failures::unauthorized,      failures::notFound,           failures::sessionInDoubt, failures::cutOff,
    failures::crashed,           failures::timedOut,           failures::rejected,       failures::serverError};

/// One client and its server, which both act at random, with a record of what each has seen.
class RandomClient {
public:
    RandomClient(unsigned seed, const std::shared_ptr<FakeEntry>& entry, QStringList& faults)
        : random_(seed), faults_(faults), f_({.kind = Kind::Local,
                                              .maxDisconnectedTime = pick({0s, 0s, 20s}),
                                              .requestTimeout = pick({0s, 10s}),
                                              .idleStop = pick({0s, 0s, 2s}),
                                              .isLazy = pick({false, false, true}),
                                              .catalogue = pick({true, false}) ? borrowed(catalogue_) : nullptr},
                                             entry, seed)
    {
        f_.upstream.keepsSessions = pick({true, false});
        if (pick({true, true, true, false}))
            f_.connect();
        f_.onMessage = [this](const Message& message) { clientGets(message); };
        f_.upstream.onArrival = [this](const Message& message) { serverGets(message); };
    }

    void act()
    {
        switch (pick({0, 0, 1, 1, 2, 3, 3})) {
        case 0: return clientActs();
        case 1: return serverActs();
        case 2: return userActs();
        default:
            return pick({true, true, true, false}) ? f_.advance(pick<Duration>({1ms, 120ms, 600ms, 3s, 12s, 50s}))
                                                   : f_.sleep(pick<Duration>({1s, 1h}));
        }
    }

    /// Lets the server recover, so that every request must come to an end with no further order.
    void heal()
    {
        f_.upstreamComesBack();
        f_.upstream.failures.clear();
        f_.upstream.stalled.clear();
        f_.session.setPaused(false);
        while (!f_.upstream.pending.empty())
            f_.upstream.answer(f_.upstream.pending.begin()->first);
    }

    void checkTheEnd()
    {
        f_.advance(3min);
        for (const auto& [id, request] : requests_) {
            // An endless request waits for as long as the server is switched off.
            const bool isExcused = request.isCancelled || (request.isEndless && !enabled_);
            require(request.replies == 1 || isExcused, id, "got no reply");
        }
        // Minutes of attempts, four times a second with a handshake each, stay below these. A busy loop does not.
        require(f_.upstream.sends < 10'000, 0, "too many sends");
        require(f_.ticks < 5000, 0, "too many ticks");
    }

private:
    struct Request {
        bool isUnsafe = false;
        bool isEndless = false;
        bool isCancelled = false;
        /// This tool call has arrived, and the server has not said that it did not run.
        bool mayHaveRun = false;
        int replies = 0;
    };

    template <class T>
    T pick(std::initializer_list<T> choices)
    {
        return choices.begin()[random_() % choices.size()];
    }

    void require(bool holds, int id, const char* fault)
    {
        if (!holds)
            faults_ << QString("%1 %2").arg(id).arg(fault);
    }

    static int numberOf(const Json& id) { return static_cast<int>(id.toNumber().value_or(-1)); }

    Request* requestOf(const Json& id)
    {
        const auto found = requests_.find(numberOf(id));
        return found == requests_.end() ? nullptr : &found->second;
    }

    const Failure& anyFailure() { return everyFailure.at(random_() % everyFailure.size()); }

    void clientGets(const Message& message)
    {
        if (message.isRequest())
            asked_ = message.id();
        const Json id = message.isResponse() ? message.id() : message.param("progressToken");
        Request* request = requestOf(id);
        if (request == nullptr)
            return;
        require(!request->isCancelled, numberOf(id), "was heard of after its cancel");
        if (!message.isResponse())
            return;
        require(++request->replies == 1, numberOf(id), "got two replies");
        const bool isDenied = message.json().bytes().contains("was not run");
        require(!(isDenied && request->isUnsafe && request->mayHaveRun), numberOf(id),
                "may have run, but was reported as not run");
    }

    void serverGets(const Message& message)
    {
        Request* request = message.method() == Method::CallTool ? requestOf(message.progressToken()) : nullptr;
        if (request == nullptr)
            return;
        const int id = numberOf(message.progressToken());
        require(!(request->isUnsafe && request->mayHaveRun), id, "was sent again after it may have run");
        require(request->replies == 0 && !request->isCancelled, id, "was sent after its reply or cancel");
        const auto failure = f_.upstream.failures.find(Method::CallTool);
        request->mayHaveRun = failure == f_.upstream.failures.end() || leavesDoubt(failure->second);
    }

    /// The design's "did it run?" column, stated apart from the code under test.
    static bool leavesDoubt(const Failure& failure)
    {
        return std::ranges::contains(
            std::array{ErrorCode::ConnectionCut, ErrorCode::ProcessEnded, ErrorCode::TimedOut, ErrorCode::Rejected},
            failure.code);
    }

    void clientActs()
    {
        if (isDraining_)
            return;
        const int id = static_cast<int>(requests_.size()) + 1;
        switch (pick({0, 0, 0, 1, 2, 2, 3, 4})) {
        case 0: requests_[id].isUnsafe = true; return f_.clientCalls(id, "charge");
        case 1: requests_[id] = {}; return f_.clientCalls(id, "read");
        case 2: {
            const Method method = pick({Method::ListTools, Method::ListTools, Method::Ping, Method::Subscribe,
                                        Method::Listen, Method::Discover, Method::Initialize});
            requests_[id].isEndless = isEndless(method);
            return f_.clientRequests(id, method);
        }
        case 3:
            if (Request* request = requestOf(Json::number(id - 1)); request != nullptr && request->replies == 0) {
                request->isCancelled = true;
                f_.clientCancels(id - 1);
            }
            return;
        default:
            return f_.clientSends(asked_ ? Message::reply(asked_, "{}"_json) : Message::notification(Method::Progress));
        }
    }

    void serverActs()
    {
        ScriptedUpstream& server = f_.upstream;
        if (server.listener == nullptr)
            return;
        const Method method = pick({Method::CallTool, Method::CallTool, Method::Initialize, Method::Initialized,
                                    Method::Ping, Method::ListTools, Method::Listen, Method::Discover});
        switch (pick({0, 0, 0, 1, 2, 2, 3, 4, 5, 6, 7})) {
        case 0: return endOneMessage();
        case 1: return f_.upstreamGoesDown(pick({failures::refused, failures::unreachable}));
        case 2: server.failures.clear(); return f_.upstreamComesBack();
        case 3: server.failures[method] = anyFailure(); return;
        case 4: server.stalled.insert(method); return;
        case 5: return server.lose(pick({failures::crashed, failures::cutOff}));
        case 6: return server.listener->lost(anyFailure());
        default:
            if (Request* request = requestOf(Json::number(std::ssize(requests_)));
                request != nullptr && request->mayHaveRun)
                server.says(progressOf(static_cast<int>(requests_.size())));
            return server.says(question(0));
        }
    }

    void endOneMessage()
    {
        const auto& pending = f_.upstream.pending;
        if (pending.empty())
            return;
        const auto [ticket, message] = *std::next(pending.begin(), static_cast<int>(random_() % pending.size()));
        if (pick({true, false, false}))
            return f_.upstream.answer(ticket);
        const Failure failure = anyFailure();
        if (Request* request = requestOf(message.progressToken());
            request != nullptr && message.method() == Method::CallTool)
            request->mayHaveRun = leavesDoubt(failure);
        f_.upstream.fail(ticket, failure);
    }

    void userActs()
    {
        switch (pick({0, 1, 2, 3, 4, 4, 5, 5, 6, 7, 8})) {
        case 0: return f_.session.retryNow();
        case 1: return f_.session.networkChanged();
        case 2: return f_.session.checkConnection();
        case 3: return f_.session.restart(pick({Patience::WaitForCalls, Patience::Now}));
        case 4: return f_.session.setEnabled(enabled_ = pick({true, true, false}));
        case 5: return f_.session.setPaused(pick({true, false, false}));
        case 6:
            if (f_.upstream.listener != nullptr)
                f_.upstream.listener->signInEnded(pick({true, false}) ? Result<>() : fail("the user declined"));
            return;
        case 7: return f_.changePolicy([this](Policy& policy) { policy.hiddenTools = {pick({"charge", "none"})}; });
        default:
            isDraining_ = isDraining_ || pick({true, false, false, false, false});
            if (isDraining_)
                f_.clientLeaves();
        }
    }

    std::mt19937 random_;
    QStringList& faults_;
    MemoryCatalogue catalogue_;
    SessionFixture f_;
    std::map<int, Request> requests_;
    Json asked_;
    bool enabled_ = true;
    bool isDraining_ = false;
};

QStringList faultsOfSchedule(unsigned seed)
{
    constexpr int steps = 80;
    QStringList faults;
    const auto entry = std::make_shared<FakeEntry>();
    RandomClient first(2 * seed, entry, faults);
    RandomClient second(2 * seed + 1, entry, faults);
    for (int step = 0; step < steps; ++step) {
        first.act();
        second.act();
    }
    first.heal();
    second.heal();
    first.checkTheEnd();
    second.checkTheEnd();
    return faults;
}

} // namespace

void ScheduleTest::everyScheduleKeepsThePromises()
{
    constexpr unsigned schedules = 3000;
    for (unsigned seed = 1; seed <= schedules; ++seed) {
        const QStringList faults = faultsOfSchedule(seed);
        QVERIFY2(faults.isEmpty(), qPrintable(QString("seed %1: %2").arg(seed).arg(faults.join("; "))));
    }
}

const Suite<ScheduleTest> scheduleSuite;

} // namespace bk::test

#include "ScheduleTest.moc"
