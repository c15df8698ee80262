#include "tests/soak/Soak.h"

#include "base/platform/Program.h"
#include "tests/soak/Faults.h"
#include "tests/soak/Gauges.h"

#include <QDir>

#include <csignal>
#include <cstdio>

namespace bk::soak {
namespace {

using test::eventually;

constexpr int rounds = 6;
/// Workers end with their Supervisor, so none of them grows old until it is spared.
constexpr int firstSparingRound = 3;

std::vector<Blueprint> blueprints()
{
    return {{.name = "json", .transport = Transport::HttpJson, .keepsWorker = true},
            {.name = "events", .transport = Transport::HttpEvents, .keepsWorker = true},
            {.name = "timed", .transport = Transport::HttpEvents, .flags = {"--request-timeout", "1s"}},
            {.name = "adapter", .transport = Transport::JsonRpc, .keepsWorker = true},
            {.name = "local", .transport = Transport::Stdio},
            {.name = "shared", .transport = Transport::Stdio, .flags = {"--shared"}, .keepsWorker = true},
            {.name = "ondemand", .transport = Transport::Stdio, .flags = {"--shared", "--idle-stop", "50ms"}},
            {.name = "plain", .transport = Transport::HttpEvents, .hasEntry = false}};
}

class Soak {
public:
    explicit Soak(const Plan& plan) : plan_(plan), random_(plan.seed)
    {
        qputenv("HOME", QFile::encodeName(world_.environment.value("HOME")));
        program::onTermination([this] { tally_.violate("the run was interrupted"); });
        for (const Blueprint& blueprint : blueprints())
            sites_.emplace_back(blueprint, plan.program, world_, tally_, random_);
        faults_.emplace(sites_, tally_, random_());
    }

    bool run()
    {
        recover();
        startedAt_ = systemClock().now();
        for (int round = 1; round <= rounds && tally_.violations == 0; ++round) {
            if (round == firstSparingRound)
                spareTheLongLived();
            makeCalls(plan_.calls * round / rounds);
            recover();
            if (round >= firstSparingRound)
                measure();
        }
        const auto took = std::chrono::round<std::chrono::seconds>(systemClock().now() - startedAt_);
        if (tally_.violations > 0)
            printLogs();
        end();
        tally_.auditWrites();
        gauges_.judge(tally_);
        std::printf("seed %u, %s\n", plan_.seed, qPrintable(formatDuration(took)));
        tally_.print();
        gauges_.print();
        return tally_.violations == 0;
    }

private:
    void spareTheLongLived()
    {
        faults_->spareTheLongLived();
        for (Site& site : sites_) {
            for (const auto& client : site.clients)
                client->mayLoseResults = site.blueprint.hasWorker() && !site.blueprint.keepsWorker;
        }
    }

    /// Faults follow the count of calls, not the clock, so that a slow machine meets the same ones.
    void makeCalls(qint64 total)
    {
        const qint64 callsPerFault = std::clamp<qint64>(plan_.calls / 200, 30, 200);
        const auto isDone = [&] { return tally_.calls >= total || tally_.violations > 0; };
        QTimer pace;
        pace.callOnTimeout([&] {
            const qint64 due = plan_.calls * (systemClock().now() - startedAt_).count() / plan_.duration.count();
            while (tally_.calls < std::min(due, total) && callOnce()) {
            }
            if (tally_.calls >= nextFaultAt_) {
                nextFaultAt_ += callsPerFault;
                faults_->deal();
            }
        });
        pace.start(20ms);
        while (!isDone()) {
            if (!eventually([&, before = tally_.calls] { return isDone() || tally_.calls > before; }))
                break;
        }
    }

    bool callOnce()
    {
        std::vector<Client*> willing;
        for (const Site& site : sites_) {
            for (const auto& client : site.clients) {
                if (site.rests == 0 && client->hasRoom())
                    willing.push_back(client.get());
            }
        }
        if (!willing.empty())
            willing[random_() % willing.size()]->call();
        return !willing.empty();
    }

    /// Waits until it holds for every client, and reports those for which it never does.
    void expect(const std::function<bool(const Client&)>& holds, const QString& otherwise)
    {
        const auto holdsAt = [&holds](const Site& site) { return holds(*site.clients[0]) && holds(*site.clients[1]); };
        if (eventually([&] { return std::ranges::all_of(sites_, holdsAt); }))
            return;
        for (const Site& site : sites_) {
            for (const auto& client : site.clients) {
                if (!holds(*client))
                    tally_.violate(
                        QString("a client of %1 %2 %3").arg(site.blueprint.name, otherwise, client->debts()));
            }
        }
    }

    void recover()
    {
        static_cast<void>(eventually([this] { return faults_->areOver(); }));
        expect([](const Client& client) { return client.isReady() && client.debts().isEmpty(); }, "still waits:");
        if (tally_.violations > 0)
            return;
        // A process that was told to end may still serve a call, so it must be gone before the probes count.
        if (!eventually([this] { return isEveryoneInPlace(); }))
            tally_.violate("the entries are not all well, with one worker each: " + describeFamily());
        for (const Site& site : sites_) {
            for (const auto& client : site.clients)
                client->probe();
        }
        expect(&Client::hasRecovered, "does not recover");
    }

    bool isEveryoneInPlace()
    {
        const Status status = world_.status();
        const auto isWell = [](const EntryStatus& entry) {
            return entry.clients == 2 && (entry.health.state == State::Connected || entry.health.state == State::Idle);
        };
        return status.supervisorPid != 0 && std::ranges::all_of(status.entries, isWell)
               && descendants({"supervise"}).size() == 1
               && std::ssize(descendants({"worker"}))
                      == std::ranges::count_if(sites_, &Blueprint::hasWorker, &Site::blueprint);
    }

    void measure()
    {
        const auto readAll = [this](const QString& name, const QStringList& arguments) {
            for (const Descendant& process : descendants(arguments))
                gauges_.read(name, process.pid);
        };
        readAll("Supervisor", {"supervise"});
        for (const Site& site : sites_) {
            const Blueprint& blueprint = site.blueprint;
            gauges_.read((blueprint.hasEntry ? "connect " : "bridge ") + blueprint.name, site.clients.front()->pid());
            if (blueprint.keepsWorker)
                readAll("worker " + blueprint.name, {"worker", blueprint.name});
        }
    }

    void end()
    {
        for (const Site& site : sites_) {
            for (const auto& client : site.clients)
                client->leave(Client::Leaving::ByEndOfInput, false);
        }
        expect(&Client::isGone, "cannot leave");
        if (const test::Outcome quit = test::outcomeOf(world_.startProgram(plan_.program, {"quit"})); quit.code != 0)
            tally_.violate("`quit` failed: " + quit.err);
        for (Site& site : sites_)
            site.closeServer();
        if (!eventually([] { return descendants().empty(); }))
            tally_.violate("left behind: " + describeFamily());
        for (const Descendant& orphan : descendants())
            sendSignal(orphan.pid, SIGKILL);
    }

    static QString describeFamily()
    {
        QStringList lines;
        for (const Descendant& process : descendants())
            lines += QString("%1 %2").arg(process.pid).arg(process.arguments.join(' ').section('\n', 0, 0));
        return lines.join("; ");
    }

    void printLogs()
    {
        constexpr qsizetype lastLines = 12;
        std::printf("%s\n", qPrintable(world_.run({"status"}).out));
        for (const Site& site : sites_) {
            const QString& name = site.blueprint.name;
            for (const QString& log : {world_.run({"logs", name}).out, QString(world_.read(name + ".stderr"))}) {
                const QStringList lines = log.split('\n');
                std::printf("%s\n", qPrintable(lines.last(std::min(lines.size(), lastLines)).join('\n')));
            }
        }
    }

    Plan plan_;
    Random random_;
    Tally tally_;
    Gauges gauges_;
    test::World world_;
    std::list<Site> sites_;
    std::optional<Faults> faults_;
    Instant startedAt_;
    qint64 nextFaultAt_ = 0;
};

} // namespace

bool run(const Plan& plan)
{
    adoptOrphans();
    return Soak(plan).run();
}

} // namespace bk::soak
