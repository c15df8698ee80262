#include "transport/oauth/Resource.h"

#include "base/platform/Log.h"
#include "base/platform/Paths.h"
#include "base/settings/Url.h"

namespace bk::auth {

Result<Resource> Resource::of(const Entry& entry)
{
    const Options& options = entry.options;
    return parseServerUrl(entry.url, options.allowHttp).and_then([&](const QUrl& url) {
        return resolveHeaders(options).transform([&](const Headers& headers) {
            return Resource{Endpoint(url, options.caFile), headers, options, keyFor(entry)};
        });
    });
}

bool Resource::hasFixedCredentials() const
{
    return !endpoint.url().userInfo().isEmpty() || hasHeader(headers, "Authorization");
}

Result<QUrl> Resource::trusted(const QString& url, const QString& role) const
{
    if (url.isEmpty())
        return fail(QString("the metadata names no %1").arg(role));
    const QUrl parsed(url);
    // A server on another machine has no business with the ports of this one.
    const bool mayBePlain = isLoopback(parsed) && isLoopback(endpoint.url());
    const bool isSecure = parsed.scheme() == "https" || (parsed.scheme() == "http" && mayBePlain);
    if (!parsed.isValid() || !isSecure || parsed.host().isEmpty() || !parsed.userInfo().isEmpty())
        return fail(QString("the %1, '%2', is not an https URL").arg(role, log::excerpt(displayUrl(parsed))));
    return parsed;
}

QString keyFor(const Entry& entry)
{
    const Options& options = entry.options;
    QByteArray identity = QUrl(entry.url.trimmed()).toEncoded(QUrl::RemoveFragment) + '\n' + options.clientId.toUtf8();
    // Each of these may ask for another token from the same URL.
    if (const QStringList more = QStringList{options.issuer, options.resource} + options.authorizeParams;
        !more.join("").isEmpty())
        identity += '\n' + more.join('\n').toUtf8();
    return paths::digest(identity);
}

} // namespace bk::auth
