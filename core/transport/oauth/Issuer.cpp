#include "transport/oauth/Issuer.h"

#include "base/settings/Url.h"

#include <QUuid>

#include <algorithm>

namespace bk::auth {
namespace {

constexpr const char* anyTenant = "{tenantid}";

QStringList segmentsOf(const QUrl& url)
{
    return url.path().split('/', Qt::SkipEmptyParts);
}

bool isTenantId(const QString& segment)
{
    return !QUuid::fromString(segment).isNull();
}

} // namespace

bool isSameIssuer(const QString& one, const QString& other)
{
    return one == other || one + '/' == other || one == other + '/';
}

bool isAliasOf(const QString& named, const QString& asked)
{
    const QStringList namedPath = segmentsOf(QUrl(named));
    const QStringList askedPath = segmentsOf(QUrl(asked));
    const auto [namedRest, askedRest] =
        std::ranges::mismatch(namedPath, askedPath, [](const QString& one, const QString& other) {
            return one == other || one == anyTenant || (isTenantId(one) && !isTenantId(other));
        });
    return isSameOrigin(QUrl(named), QUrl(asked)) && (namedRest == namedPath.end() || askedRest == askedPath.end());
}

bool isResponseFrom(const QString& iss, const QString& issuer)
{
    return std::ranges::equal(iss.split('/'), issuer.split('/'), [](const QString& one, const QString& other) {
        return one == other || other == anyTenant;
    });
}

} // namespace bk::auth
