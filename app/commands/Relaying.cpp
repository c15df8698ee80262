#include "app/commands/Relaying.h"

#include "base/platform/Program.h"
#include "transport/downstream/LineDownstream.h"

namespace bk::cli {

Exit runRelay(Relay& relay, Backend* backend)
{
    QObject::connect(&relay, &Relay::finished, [backend](bool isClean) {
        const auto done = [isClean] { leave(isClean ? Exit::Done : Exit::Failed); };
        backend != nullptr ? backend->close(done) : done();
    });
    program::onTermination([&relay] { relay.terminate(); });
    relay.start();
    return runEventLoop();
}

Exit runStandalone(const Arguments& arguments, const Entry& entry)
{
    const auto complete = arguments.complete(entry);
    if (!complete)
        return refuse(complete.error(), Exit::Usage);
    const auto backend = makeBackend(*complete);
    if (!backend)
        return refuse(backend.error().message, Exit::Usage);

    const auto owner = (*backend)->relayFor(std::make_unique<LineDownstream>(Stream::standard()));
    Relay& relay = *owner;
    // With no entry to stay `failed`, giving up is the end.
    QObject::connect(&relay, &Relay::healthChanged, [&relay] {
        if (relay.session().health().state == State::Failed)
            relay.abort(false);
    });
    return runRelay(relay, backend->get());
}

} // namespace bk::cli
