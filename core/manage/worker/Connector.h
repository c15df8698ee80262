// What a client's config launches: a relay on stdio that follows its entry, and sees to it that a Supervisor runs.
#pragma once

#include "manage/worker/Backend.h"
#include "manage/worker/Reporter.h"

#include <list>

namespace bk {

class Connector : public QObject {
    Q_OBJECT
public:
    explicit Connector(const Entry& entry);

    Relay& relay() { return relay_; }

private:
    struct Route {
        std::unique_ptr<Backend> backend;
        std::unique_ptr<Upstream> upstream;
    };

    static Route routeTo(Entry entry);
    Report report();
    void follow(const std::optional<Entry>& entry);
    void obey(control::Verb verb);
    void onRequest();
    void seekSupervisor();

    Entry entry_;
    bool isRemoved_ = false;
    /// The last is the entry's. The session may still be leaving an earlier one.
    std::list<Route> routes_;
    Breaker breaker_;
    Relay relay_;
    Reporter reporter_;
    Timer seekTimer_;
    /// False from a deliberate `quit` until the next call.
    bool wantsSupervisor_ = true;
    Instant soughtSince_;
    Instant nextStartAt_;
    Backoff starts_{1s};
};

} // namespace bk
