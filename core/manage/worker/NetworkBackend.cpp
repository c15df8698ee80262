// The backends that reach their server over a network or a socket.
#include "base/platform/Log.h"
#include "base/settings/CommandLine.h"
#include "base/settings/Url.h"
#include "manage/worker/Backend.h"
#include "manage/worker/DiskCatalogue.h"
#include "transport/adapter/Adapter.h"
#include "transport/adapter/ManifestFilter.h"
#include "transport/oauth/AuthorizedUpstream.h"
#include "transport/upstream/http/AutoUpstream.h"
#include "transport/upstream/http/ReloadingUpstream.h"
#include "transport/upstream/http/WatchUpstream.h"
#include "transport/upstream/revisions/Translator.h"

#include <QFileInfo>

namespace bk {
namespace {

std::unique_ptr<Upstream> upstreamFor(Transport transport, const RemoteServer& server)
{
    switch (transport) {
    case Transport::Auto: return std::make_unique<AutoUpstream>(server);
    case Transport::Http: return std::make_unique<StreamableUpstream>(server);
    case Transport::Sse: return std::make_unique<SseUpstream>(server);
    }
    Q_UNREACHABLE();
}

/// Null for a server that the user has given credentials for.
std::shared_ptr<auth::Authenticator> authenticatorFor(const Entry& entry, const std::shared_ptr<HttpClient>& client,
                                                      const auth::Resource& resource)
{
    if (resource.hasFixedCredentials())
        return {};
    auto authenticator =
        std::make_shared<auth::Authenticator>(client, resource, auth::Authenticator::Initiator::Client);
    QObject::connect(
        authenticator.get(), &auth::Authenticator::consentNeeded, [server = entry.label()](const QUrl& page) {
            qCInfo(lcBridge).noquote()
                << QString("bridgekeeper: %1: sign in at %2").arg(server, page.toString(QUrl::FullyEncoded));
        });
    return authenticator;
}

std::unique_ptr<Upstream> authorized(auth::Authenticator* authenticator, std::unique_ptr<Upstream> transport)
{
    if (authenticator == nullptr)
        return transport;
    return std::make_unique<auth::AuthorizedUpstream>(*authenticator, std::move(transport));
}

/// Only headers from a file can change while we run.
std::unique_ptr<Upstream> reloading(std::unique_ptr<Upstream> transport, const Options& options, const Headers& headers,
                                    const std::function<void()>& reload)
{
    if (options.headerFile.isEmpty())
        return transport;
    return std::make_unique<ReloadingUpstream>(std::move(transport), headers, reload);
}

Result<std::unique_ptr<Backend>> makeBridgeBackend(const Entry& entry)
{
    const Options& options = entry.options;
    const auto resource = auth::Resource::of(entry);
    if (!resource)
        return fail(resource.error());
    // A token from a variable or a file may be another account's, with other tools.
    QByteArray account;
    for (const Header& header : resource->headers)
        account += header.value + '\n';
    const auto client = std::make_shared<HttpClient>();
    const auto authenticator = authenticatorFor(entry, client, *resource);
    const auto headers = std::make_shared<Headers>(resource->headers);
    const RemoteServer server{*client, resource->endpoint, *headers, options.retryInterval(),
                              authenticator ? &authenticator->vault().authorization() : nullptr};
    const auto reload = [headers, options] { *headers = resolveHeaders(options).value_or(*headers); };
    auto backend = std::make_unique<Backend>(entry, [client, authenticator, server, options, reload] {
        auto transport = reloading(upstreamFor(options.transport, server), options, server.headers, reload);
        return std::make_unique<Translator>(authorized(authenticator.get(), std::move(transport)),
                                            server.retryInterval);
    });
    backend->makeWatchUpstream = [authenticator, server, options, reload] {
        auto watch = std::make_unique<WatchUpstream>(server, options.transport);
        return authorized(authenticator.get(), reloading(std::move(watch), options, server.headers, reload));
    };
    backend->policy.catalogue = std::make_shared<DiskCatalogue>(entry, account);
    backend->reloadHeaders = reload;
    backend->isOnThisMachine = isLoopback(resource->endpoint.url());
    return backend;
}

Result<std::unique_ptr<Backend>> makeAdapterBackend(const Entry& entry)
{
    return Adapter::load(entry).transform([&entry](const std::shared_ptr<Adapter>& adapter) {
        const auto reload = [adapter, options = entry.options] { std::ignore = adapter->loadHeaders(options); };
        auto backend = std::make_unique<Backend>(entry, [adapter, options = entry.options, reload] {
            return reloading(adapter->makeUpstream(), options, adapter->headers(), reload);
        });
        backend->makeUpstreamFilter = [adapter](Context& context) {
            return std::make_unique<ManifestFilter>(context, adapter->manifest());
        };
        backend->reloadHeaders = reload;
        backend->isOnThisMachine = adapter->isOnThisMachine();
        return backend;
    });
}

/// A --header was checked when it was saved, so only a variable in it can be at fault now.
ErrorCode whyNoBackend(Options options)
{
    if (resolveHeaders(options))
        return ErrorCode::Misconfigured;
    options.headerFile.clear();
    return resolveHeaders(options) ? ErrorCode::BadHeaderFile : ErrorCode::MissingVariable;
}

std::unique_ptr<Launcher> launcherFor(const Options& options)
{
    if (options.launch.isEmpty())
        return {};
    ChildProcess::Recipe recipe = recipeFor(splitCommandLine(options.launch).value(), options);
    // The successor of a killed worker needs the program's port at once.
    recipe.grace = ProcessTree::Grace::None;
    return std::make_unique<Launcher>(std::move(recipe), options.retryInterval());
}

} // namespace

CodedResult<std::unique_ptr<Backend>> makeBackend(const Entry& entry)
{
    if (entry.kind() == Kind::Local)
        return makeLocalBackend(entry);
    if (const QString& file = entry.options.caFile; !file.isEmpty() && !QFileInfo(file).isReadable())
        return fail(ErrorCode::UntrustedCertificate, "--ca-file: cannot read " + file);

    auto backend = entry.kind() == Kind::Adapter ? makeAdapterBackend(entry) : makeBridgeBackend(entry);
    if (!backend)
        return fail(whyNoBackend(entry.options), backend.error());
    (*backend)->launcher = launcherFor(entry.options);
    return std::move(*backend);
}

} // namespace bk
