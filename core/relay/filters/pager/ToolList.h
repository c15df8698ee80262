// The server's tools as the client sees them while paging is on: without output schemas, and with `read_more`.
#pragma once

#include "base/protocol/Json.h"

#include <set>

namespace bk {

class ToolList {
public:
    /// The first name given stays, since some clients never list again.
    void nameAfter(const QString& server);

    Json present(const std::vector<Json>& tools);

    /// Ends in `read_more`, is valid for every client, and is no real tool's name.
    const std::string& readMoreName() const { return readMoreName_; }
    /// An MCP App gets its tool's result whole, to draw it.
    bool hasApp(const std::string& tool) const { return toolsWithApps_.contains(tool); }

private:
    std::string stem_;
    std::string readMoreName_ = "server_read_more";
    std::set<std::string> toolsWithApps_;
};

} // namespace bk
