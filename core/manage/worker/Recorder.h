// Notes a relay's tool calls and its server's tools, for the window and `bridgekeeper activity`.
#pragma once

#include "base/ipc/Activity.h"
#include "base/protocol/Message.h"

#include <unordered_map>

namespace bk {

/// It sees the messages between the guard and the session: whole results, and every tool.
class Recorder {
public:
    /// `changed` runs when there is something to take, once until it is taken.
    explicit Recorder(std::function<void()> changed) : changed_(std::move(changed)) {}

    void toSession(const Message& message);
    void fromSession(const Message& message, bool wasPaged);

    /// What has happened since the last time.
    Activity take();

private:
    struct Open {
        Method method;
        std::string tool;
        std::chrono::steady_clock::time_point startedAt;
        bool isLaterPage = false;
    };

    void noteCall(const Open& call, qint64 bytes, CallRecord::Outcome outcome);
    void noteTools(const Json& result, bool isLaterPage);
    void announce();

    std::function<void()> changed_;
    std::unordered_map<std::string, Open> open_;
    std::vector<ToolSummary> tools_;
    Activity news_;
    bool isAnnounced_ = false;
};

} // namespace bk
