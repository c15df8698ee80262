// A worker's or a `connect`'s line to the Supervisor: reports go up, settings and orders come down.
#pragma once

#include "base/ipc/Control.h"
#include "base/platform/Timer.h"
#include "relay/Relay.h"

namespace bk {

class Reporter : public QObject {
    Q_OBJECT
public:
    /// `source` is asked whenever a report is due.
    Reporter(control::Hello hello, std::function<Report()> source);

    /// Returns whether a Supervisor listens.
    bool attach();
    /// Takes in what the Supervisor has already said, and returns whether it is there and means to stay.
    bool catchUp();
    /// Known before the first assignment.
    qint64 supervisorPid() const { return supervisorPid_; }
    /// Tells an attached Supervisor the entry as we last knew it, in case it cannot read the settings file.
    void remind(const Entry& entry);
    /// Sends one report for a burst of changes.
    void reportSoon();
    /// Sends one even if nothing has changed.
    void reportNow();
    /// Sends the relay's activity from now on, a few times a second at most.
    void follow(Relay& relay);

signals:
    void assigned(const std::optional<bk::Entry>& entry);
    void ordered(const bk::control::Order& order);
    /// As control::Channel::closed().
    void detached(bool deliberate);

private:
    void receive(const control::Packet& packet);

    control::Hello hello_;
    std::function<Report()> source_;
    std::unique_ptr<control::Channel> channel_;
    std::optional<Report> sent_;
    Timer timer_;
    qint64 supervisorPid_ = 0;
};

} // namespace bk
