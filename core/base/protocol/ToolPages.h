// Gathers a tool list that comes in pages.
#pragma once

#include "base/protocol/Json.h"

#include <set>

namespace bk {

class ToolPages {
public:
    /// Takes one page's result, and returns the cursor of the next. There is none after the last page, and when a
    /// cursor comes a second time. Fails for a list that is past a limit.
    Result<Json> add(const Json& result);

    const std::vector<Json>& tools() const { return tools_; }

private:
    std::vector<Json> tools_;
    std::set<std::string> cursors_;
    qsizetype bytes_ = 0;
};

} // namespace bk
