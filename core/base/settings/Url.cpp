#include "base/settings/Url.h"

#include "base/platform/Log.h"
#include "base/secrets/Detection.h"
#include "base/secrets/Masking.h"

namespace bk {

Result<QUrl> parseServerUrl(const QString& text, bool allowHttp)
{
    const QUrl url(text.trimmed());
    if (!url.isValid() || url.host().isEmpty() || !isHttp(url)) {
        // A password may hold a `?` and a query an `@`, so only what lies between the two is safe to show.
        const qsizetype host = text.lastIndexOf('@') + 1;
        const QString shown = (host > 0 ? "…@" : "") + text.section('?', 0, 0).mid(host);
        return fail(QString("'%1' is not an http or https URL; write it like https://example.com/mcp")
                        .arg(secrets::masked(shown, secrets::partsOf({}, "url://" + shown.section("://", -1)))));
    }
    if (url.scheme() == "http" && !allowHttp && !isLoopback(url)) {
        return fail(QString("%1 is plain HTTP to another machine, which anyone on the way can read; "
                            "use https, or pass --allow-http")
                        .arg(displayUrl(url)));
    }
    return url;
}

bool isHttp(const QUrl& url)
{
    return url.scheme() == "http" || url.scheme() == "https";
}

bool isLoopback(const QUrl& url)
{
    // QUrl has already brought addresses into their canonical form.
    const QString host = url.host().startsWith("::ffff:") ? url.host().sliced(7) : url.host();
    const bool numeric = std::ranges::all_of(host, [](QChar c) { return c.isDigit() || c == '.'; });
    return host == "localhost" || host.endsWith(".localhost") || host == "::1" || host == "0.0.0.0"
           || (numeric && host.startsWith("127.") && host.count('.') == 3);
}

bool isSameOrigin(const QUrl& left, const QUrl& right)
{
    const int usualPort = left.scheme() == "https" ? 443 : 80;
    return left.scheme() == right.scheme() && left.host() == right.host()
           && left.port(usualPort) == right.port(usualPort);
}

QString displayUrl(const QUrl& url)
{
    const QString shown = url.toString(QUrl::RemoveUserInfo | QUrl::RemoveQuery | QUrl::RemoveFragment);
    return secrets::masked(shown, secrets::partsOf({}, shown));
}

void hideUrlSecrets(const QUrl& url)
{
    for (const auto encoding : {QUrl::FullyEncoded, QUrl::PrettyDecoded})
        std::ranges::for_each(secrets::partsOf({}, url.toString(encoding)), log::addSecret);
}

} // namespace bk
