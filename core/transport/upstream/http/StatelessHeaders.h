// The Mcp-* headers that mirror a request's body in the stateless revision, some of them named by a tool's schema.
#pragma once

#include "base/protocol/Message.h"
#include "base/settings/Headers.h"

#include <map>

namespace bk {

class StatelessHeaders {
public:
    Headers headersFor(const Message& request) const;

    /// Notes each tool's `x-mcp-header` annotations, and returns the list without the tools whose annotations the
    /// specification forbids.
    Json learn(const Json& listResult);

    struct Mirror {
        QByteArray header;
        /// The keys that lead to the argument.
        std::vector<std::string> path;
    };

private:
    std::map<std::string, std::vector<Mirror>> mirrors_;
};

} // namespace bk
