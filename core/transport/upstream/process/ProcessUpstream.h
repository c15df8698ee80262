// The stdio transport: a local server's process, one message on each line.
#pragma once

#include "base/platform/ChildProcess.h"
#include "base/protocol/LineStream.h"
#include "transport/upstream/Outstanding.h"
#include "transport/upstream/process/OutputLog.h"

namespace bk {

class ProcessUpstream final : public Upstream {
public:
    explicit ProcessUpstream(ChildProcess::Recipe recipe);

    void open(Listener& listener) override;
    void send(const Outgoing& outgoing) override;
    void abandon(Ticket ticket) override { outstanding_.remove(ticket); }
    void close(std::function<void()> done) override;
    void setPaused(bool paused) override;
    std::optional<qint64> pid() const override { return process_.pid(); }

private:
    void stop();
    void onStarted();
    void onFailedToStart(const Error& why);
    void onEnded(const QString& how, qint64 unreadInput);
    void onLine(const Line& line);
    void afterExit();

    ChildProcess process_;
    Listener* listener_ = nullptr;
    std::unique_ptr<LineStream> stdio_;
    std::unique_ptr<OutputLog> errors_;
    Outstanding outstanding_;
    std::function<void()> closed_;
    /// The running process has been told to end, and what it says no longer counts.
    bool isStopping_ = false;
    bool isWanted_ = false;
    bool hasEverStarted_ = false;
    bool paused_ = false;
};

} // namespace bk
