// What stands behind an entry, and what all of its relays share.
#pragma once

#include "catalogue/DiskCatalogue.h"
#include "relay/Launcher.h"
#include "relay/Relay.h"

namespace bk {

class Multiplexer;

class Backend {
public:
    /// What it makes may refer to what the function holds.
    using UpstreamMaker = std::function<std::unique_ptr<Upstream>()>;

    /// `context` is whatever shapes the server's lists, apart from the entry's settings.
    Backend(const Entry& entry, const QByteArray& context, UpstreamMaker makeUpstream);

    /// The backend must outlive the upstream.
    std::unique_ptr<Upstream> makeUpstream() const { return makeUpstream_(); }
    /// Starts the program of --launch, if the entry has one.
    void launch(const Entry& entry);
    /// Stops it again.
    void close(const std::function<void()>& done) const;

    RelayConfig config;
    Breaker breaker;
    /// Null without --launch.
    std::unique_ptr<Launcher> launcher;
    /// Null unless all relays share one server process.
    std::shared_ptr<Multiplexer> multiplexer;
    /// Whether the server should run only while a client needs it.
    bool runsOnDemand = false;
    /// Whether watching the server costs nobody anything.
    bool isOnThisMachine = true;

private:
    DiskCatalogue catalogue_;
    UpstreamMaker makeUpstream_;
};

/// The server's own process, with our folder and environment and then the entry's.
std::unique_ptr<Backend> makeLocalBackend(const Entry& entry);
/// One such process behind every upstream that the backend makes.
std::unique_ptr<Backend> makeSharedBackend(const Entry& entry);
/// The entry's worker, as `connect` sees it.
std::unique_ptr<Backend> makeWorkerBackend(const Entry& entry);
/// A backend whose every session fails at once, with this error.
std::unique_ptr<Backend> makeBrokenBackend(const Entry& entry, const QString& error);

/// The server itself, of whatever kind. Fails when something that the entry refers to is missing,
/// such as a variable or a header file.
Result<std::unique_ptr<Backend>> makeBackend(const Entry& entry);

} // namespace bk
