// Leaves the tools that --ignore-tool names out of the list, and refuses calls to them.
#pragma once

#include "base/settings/ToolGlobs.h"
#include "relay/Filter.h"

namespace bk {

class HidingFilter final : public Filter {
public:
    explicit HidingFilter(Context& context) : Filter(context), globs_(context.policy.hiddenTools) {}

    void onRequest(Request request) override;
    void onClientMessage(const Message& message) override;
    void onPolicyChange(const Policy& before) override;

private:
    bool callsHiddenTool(const Message& message) const;
    Message withoutHiddenTools(const Message& reply) const;

    ToolGlobs globs_;
};

} // namespace bk
