#include "app/commands/Relaying.h"

#include "base/platform/Program.h"

namespace bk::cli {

Exit runRelay(Relay& relay, Backend* backend)
{
    QObject::connect(&relay, &Relay::finished, [backend](bool isClean) {
        const auto done = [isClean] { leave(isClean ? Exit::Done : Exit::Failed); };
        backend != nullptr ? backend->close(done) : done();
    });
    program::onTermination([&relay] { relay.terminate(); });
    return runEventLoop();
}

Exit runStandalone(const Arguments& arguments, const Entry& entry)
{
    const auto backend = arguments.complete(entry).and_then(makeBackend);
    if (!backend)
        return refuse(backend.error(), Exit::Usage);
    const Pipeline pipeline = (*backend)->relayFor(Relay::Peer::Client, Stream::standard());
    Relay& relay = *pipeline.relay;
    // With no entry to stay `failed`, giving up is the end.
    QObject::connect(&relay, &Relay::healthUpdated, [&relay] {
        if (relay.session().health().state == State::Failed)
            relay.abort(false);
    });
    return runRelay(relay, backend->get());
}

} // namespace bk::cli
