// Note a relay's tool calls and its server's tools, for the window and `bridgekeeper activity`.
#pragma once

#include "base/ipc/Activity.h"
#include "relay/Filter.h"

namespace bk {

/// Gives the activity that has not been reported yet, for a filter to add to.
using ActivityLog = std::function<Activity&()>;

/// Stands on the client's side of the chain, and so sees each call as the client does.
class CallRecorder final : public Filter {
public:
    CallRecorder(Context& context, ActivityLog log) : Filter(context), log_(std::move(log)) {}

    void onRequest(Request request) override;

private:
    ActivityLog log_;
};

/// Stands on the server's side of the filters that change the list, and so sees hidden tools too.
class ToolRecorder final : public Filter {
public:
    ToolRecorder(Context& context, ActivityLog log) : Filter(context), log_(std::move(log)) {}

    void onRequest(Request request) override;

private:
    void note(const Json& listResult, bool isFirstPage);

    ActivityLog log_;
    std::vector<ToolSummary> tools_;
};

} // namespace bk
