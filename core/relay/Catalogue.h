// Remembers a server's handshake and lists beyond the life of a process.
#pragma once

#include "base/protocol/Json.h"

namespace bk {

class Catalogue {
public:
    virtual ~Catalogue() = default;

    /// No value when nothing is remembered.
    virtual Json recall(const std::string& key) = 0;
    /// Whether the server last said so less than a day ago.
    virtual bool isFresh(const std::string& key) = 0;
    virtual void remember(const std::string& key, const Json& result) = 0;
};

/// The start of a key: what in a client's handshake may shape the server's answers.
inline std::string catalogueKeyOf(const Json& handshakeParams)
{
    return std::string(handshakeParams["protocolVersion"].raw()).append(handshakeParams["capabilities"].raw()) + '\n';
}

} // namespace bk
