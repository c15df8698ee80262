// The backends that reach their server over a network or a socket.
#include "adapter/Adapter.h"
#include "relay/Backend.h"
#include "settings/Url.h"
#include "upstream/AutoUpstream.h"
#include "upstream/Translator.h"

#include <QFileInfo>

namespace bk {
namespace {

std::unique_ptr<Upstream> upstreamFor(Transport transport, const HttpServer& server)
{
    switch (transport) {
    case Transport::Auto: return std::make_unique<AutoUpstream>(server);
    case Transport::Http: return std::make_unique<StreamableUpstream>(server);
    case Transport::Sse: return std::make_unique<SseUpstream>(server);
    }
    Q_UNREACHABLE();
}

Result<std::unique_ptr<Backend>> makeBridgeBackend(const Entry& entry)
{
    const Options& options = entry.options;
    const auto url = parseServerUrl(entry.url, options.allowHttp);
    if (!url)
        return fail(url.error());
    const auto headers = resolveHeaders(options);
    if (!headers)
        return fail(headers.error());
    // A token from a variable or a file may be another account's, with other tools.
    QByteArray account;
    for (const Header& header : *headers)
        account += header.value + '\n';
    const auto client = std::make_shared<HttpClient>();
    const HttpServer server{*client, Endpoint(*url, options.caFile), *headers,
                            options.initialRetryInterval.value_or(defaultRetryInterval)};
    auto backend = std::make_unique<Backend>(entry, account, [client, server, transport = options.transport] {
        return std::make_unique<Translator>(upstreamFor(transport, server), server.retryInterval);
    });
    backend->isOnThisMachine = isLoopback(*url);
    return backend;
}

Result<std::unique_ptr<Backend>> makeAdapterBackend(const Entry& entry)
{
    return Adapter::load(entry).map([&entry](const std::shared_ptr<Adapter>& adapter) {
        auto backend = std::make_unique<Backend>(entry, QByteArray(), [adapter] { return adapter->makeUpstream(); });
        // The manifest answers for an absent service, so nothing needs remembering.
        backend->config.session.catalogue = nullptr;
        backend->isOnThisMachine = adapter->isOnThisMachine();
        return backend;
    });
}

} // namespace

Result<std::unique_ptr<Backend>> makeBackend(const Entry& entry)
{
    if (entry.kind() == Kind::Local)
        return makeLocalBackend(entry);
    if (const QString& file = entry.options.caFile; !file.isEmpty() && !QFileInfo(file).isReadable())
        return fail(QString("--ca-file: cannot read %1").arg(file));
    auto backend = entry.kind() == Kind::Adapter ? makeAdapterBackend(entry) : makeBridgeBackend(entry);
    if (backend)
        (*backend)->launch(entry);
    return backend;
}

} // namespace bk
