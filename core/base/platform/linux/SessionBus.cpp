#include "base/platform/SessionBus.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QUrl>

#include <unistd.h>

namespace bk::sessionBus {
namespace {

QStringList addressOfOwnSocket(const QString& path)
{
    if (const QFileInfo socket(path); !socket.exists() || socket.ownerId() != ::getuid())
        return {};
    return {"unix:path=" + QUrl::toPercentEncoding(path, "/", "~")};
}

} // namespace

QStringList likelyAddresses(const QString& knownSocket)
{
    const QString runtime = qEnvironmentVariable("XDG_RUNTIME_DIR", QString("/run/user/%1").arg(::getuid()));
    return addressesIn(QProcessEnvironment::systemEnvironment()) + addressOfOwnSocket(knownSocket)
           + addressOfOwnSocket(runtime + "/bus");
}

QStringList addressesIn(const QProcessEnvironment& environment)
{
    return environment.value(variable).split(';').filter(QRegularExpression(R"(\Aunix:)"));
}

QString socketOf(const QString& address)
{
    return QUrl::fromPercentEncoding(QRegularExpression("[:,]path=([^,]*)").match(address).captured(1).toUtf8());
}

} // namespace bk::sessionBus
