// Decides what is worth a notification: a needed sign-in, a failure, a stall, a lost config entry, or an outage with a
// call waiting. Each is told once, until its entry has recovered.
#pragma once

#include "base/ipc/Status.h"

#include <QCoreApplication>

#include <map>
#include <set>

namespace bk::ui {

struct Alert {
    /// The entry to show on a click.
    QString entry;
    QString title;
    /// Holds nothing that a notification server could read as markup.
    QString body;
};

class Alerts {
    Q_DECLARE_TR_FUNCTIONS(Alerts)
public:
    /// Give it every status. Troubles that arrive together make one alert.
    std::optional<Alert> take(const Status& status, Instant now);
    /// When to give it the status again, changed or not, because a waiting call will then have waited long enough.
    std::optional<Instant> nextLook() const { return nextLook_; }

private:
    enum class Cause { NeedsLogin, Failed, Stalled, CallWaiting, Lost };

    struct Trouble {
        QString entry;
        Cause cause;
        QString client;

        bool operator<(const Trouble& other) const
        {
            return std::tie(entry, cause, client) < std::tie(other.entry, other.cause, other.client);
        }
    };

    static std::vector<Trouble> troublesOf(const EntryStatus& entry);
    static bool isOver(const Trouble& trouble, const Status& status);
    static Alert alertFor(const Trouble& trouble, const EntryStatus& entry);

    std::set<Trouble> notified_;
    /// For each entry that is down with a call waiting.
    std::map<QString, Instant> graceEnds_;
    std::optional<Instant> nextLook_;
};

} // namespace bk::ui
