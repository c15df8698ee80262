#include "tests/soak/Faults.h"

#include "tests/soak/Family.h"

#include <csignal>

namespace bk::soak {

Faults::Faults(std::list<Site>& sites, Tally& tally, unsigned seed) : sites_(sites), tally_(tally), random_(seed)
{
    // Twice, since it is spared for most of the run.
    addSignals("Supervisor", {"supervise"}, true);
    addSignals("Supervisor", {"supervise"}, true);
    for (Site& site : sites) {
        if (site.blueprint.hasWorker())
            addSignals("worker", {"worker", site.blueprint.name}, site.blueprint.keepsWorker);
        addServerFaults(site);
        addClientFaults(site);
    }
}

void Faults::deal()
{
    if (dealt_ % deck_.size() == 0)
        std::ranges::shuffle(deck_, random_);
    for (Site& site : sites_)
        site.downtime = anyLength();
    if (const Card& card = deck_[dealt_++ % deck_.size()]; !(spares_ && card.endsTheLongLived) && card.play())
        ++tally_.faults[card.name];
}

void Faults::addSignals(const QString& victim, const QStringList& arguments, bool isLongLived)
{
    deck_.push_back({victim + " SIGKILL", [=, this] { return strike(arguments, SIGKILL) > 0; }, isLongLived});
    deck_.push_back({victim + " SIGTERM", [=, this] { return strike(arguments, SIGTERM) > 0; }, isLongLived});
    deck_.push_back({victim + " stalled", [=, this] { return stall(strike(arguments, 0)); }});
}

void Faults::addServerFaults(Site& site)
{
    addSignals("server", {"serve", site.blueprint.name}, false);
    if (!site.blueprint.isHttp())
        return;
    for (const int status : {503, 429}) {
        deck_.push_back({"server overloaded", [this, &site, status] {
                             site.answerWith(status);
                             undoLater([&site] { site.answerWith(200); });
                             return true;
                         }});
    }
}

void Faults::addClientFaults(Site& site)
{
    using enum Client::Leaving;
    deck_.push_back({"client replaced", [this, &site] {
                         constexpr std::array ways{ByEndOfInput, BySigterm, BySigkill};
                         site.clients.back()->leave(ways.at(random_() % ways.size()));
                         return true;
                     }});
    deck_.push_back({"client stalled", [this, &site] { return stall(site.clients.at(random_() % 2)->pid()); }});
    deck_.push_back({"client bursts", [&site] {
                         // More than the buffer holds, should they meet an outage.
                         constexpr int burst = 70;
                         Client& client = *site.clients.back();
                         for (int n = 0; n < burst && client.isReady(); ++n)
                             client.call();
                         return client.isReady();
                     }});
    deck_.push_back({"client silent", [this, &site] {
                         ++site.rests;
                         undoLater([&site] { --site.rests; });
                         return true;
                     }});
}

/// Signals one of our processes that has these arguments, and returns its id; 0 when there is none.
qint64 Faults::strike(const QStringList& arguments, int signal)
{
    const size_t dice = random_();
    const std::vector<Descendant> victims = descendants(arguments);
    const qint64 pid = victims.empty() ? 0 : victims[dice % victims.size()].pid;
    sendSignal(pid, signal);
    return pid;
}

bool Faults::stall(qint64 pid)
{
    sendSignal(pid, SIGSTOP);
    undoLater([pid] { sendSignal(pid, SIGCONT); });
    return pid > 0;
}

void Faults::undoLater(const std::function<void()>& undo)
{
    ++lasting_;
    QTimer::singleShot(anyLength(), this, [this, undo] {
        undo();
        --lasting_;
    });
}

/// One in six may outlast --max-wait and --request-timeout.
Duration Faults::anyLength()
{
    return Duration(between(random_, 0, between(random_, 1, 6) == 1 ? 2000 : 400));
}

} // namespace bk::soak
