// What a client's config launches: a relay on stdio that follows its entry, and sees to it that a Supervisor runs.
#pragma once

#include "manage/worker/Backend.h"
#include "manage/worker/Reporter.h"

namespace bk {

class Connector : public QObject {
    Q_OBJECT
public:
    explicit Connector(const Entry& entry);

    Relay& relay() { return *relay_; }

private:
    static std::unique_ptr<Backend> backendFor(Entry entry);
    Report report();
    void follow(const std::optional<Entry>& entry);
    void obey(const control::Order& order);
    void onRequest();
    void seekSupervisor();

    Entry entry_;
    bool isRemoved_ = false;
    /// The one that the relay was made by. Later ones only supply a policy and an upstream.
    std::unique_ptr<Backend> backend_;
    std::unique_ptr<Relay> relay_;
    Reporter reporter_;
    Timer seekTimer_;
    /// False from a deliberate `quit` until the next call.
    bool wantsSupervisor_ = true;
    Instant soughtSince_;
    Instant nextStartAt_;
    Backoff starts_{1s};
};

} // namespace bk
