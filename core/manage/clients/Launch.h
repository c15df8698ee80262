// All that we write into a config: how a client starts `connect`.
#pragma once

#include "manage/clients/Config.h"

#include <map>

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

    /// The object in a definition that has its command, arguments and variables.
    static Json fieldsOf(const Json& definition);

    /// False for the entry's namesake under another BRIDGEKEEPER_HOME.
    bool isOfThisHome() const;

    /// In the client's shape, followed by the members of `kept`. Of those, `type`, `command`, `args` and `transport`
    /// are dropped, and `env` gains the home. Fails when the client would read a part of the launch as a variable.
    Result<Json> definitionFor(const Client& client, const Json& kept = {}) const;
    /// Corrects the program and home of a server of ours, so that fields and variables which the user added stay.
    Result<Config> writtenOver(const Config& config, const QString& name) const;

    bool operator==(const Launch&) const = default;
};

/// Our servers in a config, by the client's name for each.
std::map<QString, Launch> launchesIn(const Config& config);

enum class Homes { Any, Current };
/// The client's name for a server that connects to the entry.
std::optional<QString> nameLaunching(const Config& config, const QString& entry, Homes homes = Homes::Current);

} // namespace bk::clients
