// All that we write into a config: how a client starts `connect`.
#pragma once

#include "clients/Client.h"
#include "protocol/Json.h"

namespace bk::clients {

struct Launch {
    QString program;
    /// The entry that it connects to. The client's own name for the server may differ.
    QString entry;
    /// BRIDGEKEEPER_HOME; empty for the usual folders.
    QString home;

    static Launch current(const QString& entry);
    /// No value for a server that is not ours.
    static std::optional<Launch> read(const Json& definition);

    /// False for the entry's namesake under another BRIDGEKEEPER_HOME.
    bool isOfThisHome() const;

    /// In the client's shape, followed by the members of `kept`. Of those, `type`, `command` and `args` are dropped,
    /// and `env` gains the home. Fails when the client would read a part of the launch as a variable.
    Result<Json> definitionFor(const Client& client, const Json& kept = {}) const;

    bool operator==(const Launch&) const = default;
};

} // namespace bk::clients
