#include "transport/adapter/Adapter.h"

#include "base/settings/Url.h"
#include "base/settings/Variables.h"
#include "transport/adapter/AdapterUpstream.h"
#include "transport/adapter/HttpService.h"
#include "transport/adapter/SocketService.h"

namespace bk {

Result<std::shared_ptr<Adapter>> Adapter::load(const Entry& entry)
{
    entry.hideSecrets();
    auto manifest = loadManifest(entry.manifest, environmentFor(entry.options));
    if (!manifest)
        return fail(manifest.error());
    hideUrlSecrets(manifest->url);
    auto adapter = std::make_shared<Adapter>();
    adapter->manifest_ = std::move(*manifest);
    adapter->caFile_ = entry.options.caFile;
    return adapter->checkAddress(entry.options)
        .and_then([&] { return adapter->loadHeaders(entry.options); })
        .transform([&adapter] { return adapter; });
}

Result<> Adapter::loadHeaders(const Options& options)
{
    return resolveHeaders(options, manifest_.headers).transform([this](const Headers& headers) { headers_ = headers; });
}

std::unique_ptr<Upstream> Adapter::makeUpstream()
{
    const qsizetype limit = std::min<qint64>(manifest_.maxResponseBytes.value_or(maxMessageBytes), maxMessageBytes);
    if (!client_ && manifest_.url.scheme() != "unix")
        client_.emplace();
    HttpClient* client = client_ ? &*client_ : nullptr;
    if (!isHttp(manifest_.url))
        return std::make_unique<AdapterUpstream>(
            manifest_, std::make_unique<SocketService>(client, manifest_.url, manifest_.login, limit));
    const RemoteServer server{*client, Endpoint(manifest_.url, caFile_), headers_};
    return std::make_unique<AdapterUpstream>(manifest_, std::make_unique<HttpService>(server, limit));
}

bool Adapter::isOnThisMachine() const
{
    return manifest_.url.scheme() == "unix" || isLoopback(manifest_.url);
}

Result<> Adapter::checkAddress(const Options& options) const
{
    if (isHttp(manifest_.url))
        return parseServerUrl(manifest_.url.toString(QUrl::FullyEncoded), options.allowHttp).transform([](const QUrl&) {
        });
    if (!options.headers.isEmpty() || !options.headerFile.isEmpty() || !options.caFile.isEmpty()) {
        return fail("--header, --header-file and --ca-file are for HTTP, and this manifest's service is on a socket; "
                    "leave them out");
    }
    if (!isOnThisMachine() && !options.allowHttp) {
        return fail(QString("%1 is plain TCP to another machine, which anyone on the way can read; "
                            "use a tunnel to this machine, or pass --allow-http")
                        .arg(displayUrl(manifest_.url)));
    }
    return {};
}

} // namespace bk
