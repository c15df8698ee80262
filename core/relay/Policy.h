// The settings of a relay that may change while it runs: limits, hidden tools and timings.
#pragma once

#include "base/settings/Options.h"
#include "relay/Catalogue.h"
#include "relay/Profile.h"

#include <memory>

namespace bk {

struct Policy {
    /// How errors name the server.
    QString server;
    /// Empty for a relay that has no entry.
    QString entry;
    Kind kind = Kind::Bridge;
    /// The upstream is an entry's worker, whose own relay applies the entry's settings.
    bool isBehindWorker = false;

    Duration retryInterval = defaultRetryInterval;
    Duration maxWait = 45s;
    /// For these four, 0 means no limit.
    Duration maxDisconnectedTime{};
    Duration requestTimeout{};
    Duration handshakeTimeout = 30s;
    Duration idleStop{};
    /// Whether a fresh catalogue answers until the first real call.
    bool isLazy = false;

    /// Globs.
    QStringList hiddenTools;
    /// The largest result that passes untouched; 0 turns paging off. Without a value, the profile decides.
    std::optional<qsizetype> maxResultBytes;
    /// When it is null, the client's name decides.
    const Profile* profile = nullptr;

    /// Null when nothing is to be remembered.
    std::shared_ptr<Catalogue> catalogue;
};

} // namespace bk
