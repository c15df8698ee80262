// Says which requests may be repeated: calls of the tools that the server's current list marks read-only.
#pragma once

#include "relay/Filter.h"

#include <set>

namespace bk {

class SafetyFilter final : public Filter {
public:
    using Filter::Filter;

    void onRequest(Request request) override;
    void onServerMessage(const Message& message) override;

private:
    void learn(const Json& listResult, bool isFirstPage);

    std::set<std::string> readOnlyTools_;
};

} // namespace bk
