// Learns from the Supervisor what state an entry has settled in.
#pragma once

#include "base/ipc/Observer.h"
#include "base/platform/Timer.h"

namespace bk {

class EntryWatch {
public:
    /// `settled` is called repeatedly while a state lasts, until stop().
    EntryWatch(QString entry, std::function<void(const Health&)> settled);

    void start();
    void stop() { timer_.stop(); }
    /// The latest health, which may not have settled yet.
    const Health& health() const { return health_; }

private:
    void look();

    QString entry_;
    std::function<void(const Health&)> settled_;
    Observer observer_;
    Health health_;
    Instant since_;
    bool hasRetried_ = false;
    Timer timer_{[this] { look(); }};
};

} // namespace bk
