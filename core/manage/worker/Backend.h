// What stands behind an entry, and what all of its relays share.
#pragma once

#include "manage/worker/DiskCatalogue.h"
#include "manage/worker/Launcher.h"
#include "manage/worker/Relay.h"

namespace bk {

class Multiplexer;

/// A relay, and the upstream that it runs on.
struct Pipeline {
    std::unique_ptr<Upstream> upstream;
    std::unique_ptr<Relay> relay;
};

class Backend {
public:
    /// What it makes may refer to what the function holds.
    using UpstreamMaker = std::function<std::unique_ptr<Upstream>()>;

    /// `context` is whatever shapes the server's lists, apart from the entry's settings.
    Backend(const Entry& entry, const QByteArray& context, UpstreamMaker makeUpstream);

    /// The backend must outlive what these three make.
    std::unique_ptr<Upstream> makeUpstream() const { return makeUpstream_(); }
    Pipeline relayFor(Relay::Peer peer, std::unique_ptr<Stream> client);
    /// A relay with no client. It shows whether the server is up, once its session is given a handshake.
    Pipeline quietRelay();
    /// Starts the program of --launch, if the entry has one.
    void launch(const Entry& entry);
    /// Has a program that crashed, launched or shared, start again now.
    void skipWait() const;
    /// Stops the launched program.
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
