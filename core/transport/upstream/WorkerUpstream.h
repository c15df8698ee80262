// The transport from `connect` to an entry's worker.
#pragma once

#include "base/ipc/WorkerLink.h"
#include "base/platform/Timer.h"
#include "transport/upstream/Outstanding.h"

namespace bk {

class WorkerUpstream final : public Upstream {
public:
    explicit WorkerUpstream(QString socketPath);

    void open(Listener& listener) override;
    void send(const Outgoing& outgoing) override;
    void abandon(Ticket ticket) override { outstanding_.remove(ticket); }
    void close(std::function<void()> done) override;
    void setPaused(bool paused) override;
    void hint(Hint hint) override;

private:
    void attach();
    void onLine(Line& line);
    void onEnd();

    QString socketPath_;
    Listener* listener_ = nullptr;
    std::unique_ptr<LineStream> link_;
    Outstanding outstanding_;
    Timer attachTimer_;
    Instant attachDeadline_;
    bool isAbsent_ = false;
    bool isGreeted_ = false;
    bool saidGoodbye_ = false;
    bool paused_ = false;
    bool isClientLeaving_ = false;
};

} // namespace bk
