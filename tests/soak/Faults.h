// Deals faults from a shuffled deck that holds each one for each process, so that even a short run meets them all.
// Faults overlap, and each ends by itself.
#pragma once

#include "tests/soak/Site.h"

#include <list>

namespace bk::soak {

class Faults : public QObject {
public:
    Faults(std::list<Site>& sites, Tally& tally, unsigned seed);

    void deal();
    /// From now on, the Supervisor and the workers that are to be measured are only stalled.
    void spareTheLongLived() { spares_ = true; }
    bool areOver() const { return lasting_ == 0; }

private:
    struct Card {
        QString name;
        /// Returns whether it found something to hit.
        std::function<bool()> play;
        bool endsTheLongLived = false;
    };

    void addSignals(const QString& victim, const QStringList& arguments, bool isLongLived);
    void addServerFaults(Site& site);
    void addClientFaults(Site& site);
    qint64 strike(const QStringList& arguments, int signal);
    bool stall(qint64 pid);
    void undoLater(const std::function<void()>& undo);
    Duration anyLength();

    std::list<Site>& sites_;
    Tally& tally_;
    Random random_;
    std::vector<Card> deck_;
    size_t dealt_ = 0;
    int lasting_ = 0;
    bool spares_ = false;
};

} // namespace bk::soak
