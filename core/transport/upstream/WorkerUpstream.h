// The transport from `connect` to an entry's worker.
#pragma once

#include "base/ipc/WorkerLink.h"
#include "base/platform/Timer.h"
#include "transport/upstream/Outstanding.h"

namespace bk {

class WorkerUpstream final : public Upstream {
public:
    /// Behind an adapter, reading a resource runs a tool, and only the worker knows whether that one writes.
    WorkerUpstream(QString socketPath, bool isAdapter);

    void open(Listener& listener) override;
    void send(Ticket ticket, const Message& message, bool isSafe, Duration waited) override;
    void abandon(Ticket ticket) override { outstanding_.remove(ticket); }
    void close(std::function<void()> done) override;
    void setPaused(bool paused) override;
    void hurry() override;
    std::optional<bool> mayRepeat(const Message& request) const override;

private:
    void attach();
    void onLine(Line& line);
    void onEnd();

    QString socketPath_;
    bool isAdapter_;
    Listener* listener_ = nullptr;
    std::unique_ptr<LineStream> link_;
    Outstanding outstanding_;
    Timer attachTimer_;
    Instant attachDeadline_;
    bool isAbsent_ = false;
    bool isGreeted_ = false;
    bool saidGoodbye_ = false;
    bool paused_ = false;
    bool hurried_ = false;
};

} // namespace bk
