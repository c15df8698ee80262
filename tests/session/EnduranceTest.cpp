// Three days of calls and outages on the fake clock: the promises hold, and the session keeps nothing that is over.
#include "tests/session/SessionFixture.h"
#include "tests/support/Suite.h"

#include <QTest>

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace bk::test {

class EnduranceTest : public QObject {
    Q_OBJECT
private slots:
    void threeDaysOfOutagesKeepThePromisesInBoundedMemory();
};

namespace {

/// Zero where the C library does not tell.
qint64 heapInUse()
{
#ifdef __GLIBC__
    const auto heap = ::mallinfo2();
    return static_cast<qint64>(heap.uordblks) + static_cast<qint64>(heap.hblkhd);
#else
    return 0;
#endif
}

/// A client that never leaves, and a server that has one mishap in every ten minutes.
class LongLife {
public:
    LongLife()
    {
        f_.connect();
        f_.onMessage = [this](const Message& message) { clientGets(message); };
        f_.upstream.onArrival = [this](const Message& message) { serverGets(message); };
    }

    /// Ends with all well, and with nothing kept on the test's side.
    void liveAnHour()
    {
        for (int n = 0; n < 6; ++n) {
            work(3min);
            const Duration length = pick({1s, 5s, 30s, 100s, 300s});
            beginMishap();
            work(length);
            f_.upstreamComesBack();
            f_.upstream.failures.clear();
            isStalled_ = false;
            work(7min - length);
        }
        answerAll();
        require(open_.empty(), "a request has no reply");
        require(f_.state() == State::Connected && f_.session.health().buffered == 0, "the session has not recovered");
        require(!f_.session.hasCallsInFlight() && questions_ == 0, "something is still open");
        // Trying four times a second throughout would stay below this. A busy loop would not.
        require(f_.ticks + f_.upstream.sends + f_.upstream.opens < 30'000, "the session is busy for nothing");
        f_.ticks = f_.upstream.sends = f_.upstream.opens = 0;
        f_.messages = std::vector<Message>();
        f_.holds = QStringList();
        f_.upstream.heard();
    }

    qint64 dropped() const { return f_.session.health().dropped; }

    QStringList faults;
    int done = 0;
    int notRun = 0;
    int inDoubt = 0;

private:
    struct Request {
        bool isWrite = false;
        Instant madeAt;
        int runs = 0;
    };

    template <class T>
    T pick(std::initializer_list<T> choices)
    {
        return choices.begin()[random_() % choices.size()];
    }

    bool oneIn(unsigned count) { return random_() % count == 0; }

    void require(bool holds, const char* fault)
    {
        if (!holds)
            faults << QString("by call %1, %2").arg(lastId_).arg(fault);
    }

    static int numberOf(const Json& id) { return static_cast<int>(id.toNumber().value_or(0)); }

    void work(Duration length)
    {
        for (const Instant end = f_.entry->time + length; f_.entry->time < end;) {
            // A burst overflows the buffer when it meets an outage.
            call(oneIn(300) ? 80 : 1);
            if (oneIn(20) && open_.erase(lastId_) > 0)
                f_.clientCancels(lastId_);
            f_.advance(pick<Duration>({10ms, 300ms, 2s, 8s}));
            if (!isStalled_)
                answerAll();
        }
    }

    void call(int count)
    {
        for (int n = 0; n < count; ++n) {
            const bool isWrite = oneIn(2);
            open_[++lastId_] = {isWrite, f_.entry->time};
            f_.clientCalls(lastId_, isWrite ? "charge" : "read");
        }
    }

    void beginMishap()
    {
        call(2);
        switch (random_() % 7) {
        case 0: return f_.upstreamGoesDown(pick({failures::refused, failures::unreachable}));
        case 1: f_.upstream.failures[Method::CallTool] = failures::overloadedFor(pick({0s, 3s, 90s})); return;
        case 2: isStalled_ = true; return;
        case 3: return f_.upstream.lose(failures::cutOff);
        case 4: f_.upstream.failures[Method::CallTool] = failures::sessionLost; return;
        case 5:
            // The user never answers, so the question must end with its server.
            f_.upstream.says(question(lastId_));
            return f_.upstream.lose(failures::crashed);
        default:
            f_.upstreamGoesDown();
            call(2);
            f_.sleep(1min);
            f_.upstreamComesBack();
            f_.session.networkChanged();
            return f_.relay.tick();
        }
    }

    void answerAll()
    {
        while (!f_.upstream.pending.empty())
            f_.upstream.answer(f_.upstream.pending.begin()->first);
    }

    void serverGets(const Message& message)
    {
        if (message.method() != Method::CallTool || f_.upstream.failures.contains(Method::CallTool))
            return;
        const auto found = open_.find(numberOf(message.progressToken()));
        if (found == open_.end())
            return require(false, "a call ran after its reply or cancel");
        Request& request = found->second;
        require(++request.runs == 1 || !request.isWrite, "a write ran twice");
        require(!request.isWrite || f_.entry->time <= request.madeAt + f_.relay.policy().maxWait + 1s,
                "a write ran late");
    }

    void clientGets(const Message& message)
    {
        if (!message.isResponse()) {
            questions_ += message.isRequest() ? 1 : 0;
            questions_ -= message.method() == Method::Cancelled ? 1 : 0;
            return;
        }
        const auto answered = open_.extract(numberOf(message.id()));
        if (!answered)
            return require(false, "a second reply came, or one after a cancel");
        const int runs = answered.mapped().runs;
        if (!message.result()["isError"].isTrue()) {
            ++done;
            require(runs > 0, "a call that never ran was reported as done");
        } else if (message.json().bytes().contains("was not run")) {
            ++notRun;
            require(runs == 0, "a call that ran was reported as not run");
        } else {
            ++inDoubt;
        }
    }

    std::mt19937 random_{1};
    MemoryCatalogue catalogue_;
    SessionFixture f_{{.kind = Kind::Local, .requestTimeout = 20s, .catalogue = borrowed(catalogue_)}};
    std::map<int, Request> open_;
    int lastId_ = 0;
    int questions_ = 0;
    bool isStalled_ = false;
};

} // namespace

void EnduranceTest::threeDaysOfOutagesKeepThePromisesInBoundedMemory()
{
    LongLife life;
    qint64 heapWhenYoung = 0;
    for (int hour = 1; hour <= 72; ++hour) {
        life.liveAnHour();
        QVERIFY2(life.faults.isEmpty(), qPrintable(life.faults.value(0)));
        if (hour == 12)
            heapWhenYoung = heapInUse();
    }
    // About two bytes for each call. The allocator's own caches count as in use.
    constexpr qint64 spareBytes = 256 << 10;
    const qint64 growth = heapInUse() - heapWhenYoung;
    qInfo() << life.done << "done," << life.notRun << "not run," << life.inDoubt << "in doubt; the heap grew by"
            << growth;
    QCOMPARE_LT(growth, spareBytes);
    QCOMPARE_GT(life.done, 100'000);
    QVERIFY(life.notRun > 0 && life.inDoubt > 0 && life.dropped() > 0);
}

const Suite<EnduranceTest> enduranceSuite;

} // namespace bk::test

#include "EnduranceTest.moc"
