// What stands behind an entry, and what all of its relays share.
#pragma once

#include "base/settings/Entry.h"
#include "manage/worker/Launcher.h"
#include "relay/Relay.h"

namespace bk {

class Multiplexer;

class Backend {
public:
    /// What it makes may refer to what the function holds.
    using UpstreamMaker = std::function<std::unique_ptr<Upstream>()>;

    Backend(const Entry& entry, UpstreamMaker makeUpstream);

    /// A relay on the system's clock, which has yet to be started. The backend must outlive it.
    std::unique_ptr<Relay> relayFor(std::unique_ptr<Downstream> client);
    /// The same for a relay with no client, which shows whether the server is up and uses up none of its sessions.
    std::unique_ptr<Relay> watchingRelay();
    /// Has a program that crashed, launched or shared, start again now.
    void skipWait() const;
    /// Stops the launched program.
    void close(const std::function<void()>& done) const;

    UpstreamMaker makeUpstream;
    /// Empty when watching needs no upstream of its own.
    UpstreamMaker makeWatchUpstream;
    Policy policy;
    Breaker breaker;
    std::shared_ptr<ResultStore> results;
    /// Empty unless it is an adapter.
    std::function<std::unique_ptr<Filter>(Context&)> makeUpstreamFilter;
    /// Reads the header file and the variables again, and keeps the old headers if that fails.
    std::function<void()> reloadHeaders = [] {};
    /// Null without --launch.
    std::unique_ptr<Launcher> launcher;
    /// Null unless all relays share one server process.
    std::shared_ptr<Multiplexer> multiplexer;
    /// Whether watching the server costs nobody anything.
    bool isOnThisMachine = true;

private:
    std::unique_ptr<Relay> makeRelay(std::unique_ptr<Downstream> client, std::unique_ptr<Upstream> upstream);
};

/// The server's own process, with our folder and environment and then the entry's.
std::unique_ptr<Backend> makeLocalBackend(const Entry& entry);
/// One such process behind every upstream that the backend makes.
std::unique_ptr<Backend> makeSharedBackend(const Entry& entry);
/// The entry's worker, as `connect` sees it.
std::unique_ptr<Backend> makeWorkerBackend(const Entry& entry);
/// A backend whose every session fails at once, with this error.
std::unique_ptr<Backend> makeBrokenBackend(const Entry& entry, const Error& error);
/// The server itself, of whatever kind. Fails when something that the entry refers to is missing,
/// such as a variable or a header file.
CodedResult<std::unique_ptr<Backend>> makeBackend(const Entry& entry);

ChildProcess::Recipe recipeFor(const QStringList& command, const Options& options);

} // namespace bk
