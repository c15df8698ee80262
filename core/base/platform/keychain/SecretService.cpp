#include "base/platform/keychain/Condition.h"

#include <QDBusConnection>
#include <QDBusObjectPath>
#include <QDBusReply>

namespace bk {
namespace {

QDBusMessage callSecretService(const QString& path, const QString& interface, const QString& method,
                               const QVariantList& arguments)
{
    QDBusMessage call = QDBusMessage::createMethodCall("org.freedesktop.secrets", path, interface, method);
    call.setArguments(arguments);
    return QDBusConnection::sessionBus().call(call);
}

} // namespace

/// Asks about the default collection. QtKeychain cannot tell: it reports a locked secret as a missing one.
KeychainCondition keychainCondition()
{
    const QDBusReply<QDBusObjectPath> collection =
        callSecretService("/org/freedesktop/secrets", "org.freedesktop.Secret.Service", "ReadAlias", {"default"});
    if (collection.error().type() == QDBusError::NoReply)
        return KeychainCondition::Locked;
    if (!collection.isValid() || collection.value().path() == "/")
        return KeychainCondition::Absent;
    const QDBusReply<QVariant> locked = callSecretService(collection.value().path(), "org.freedesktop.DBus.Properties",
                                                          "Get", {"org.freedesktop.Secret.Collection", "Locked"});
    return locked.isValid() && !locked.value().toBool() ? KeychainCondition::Open : KeychainCondition::Locked;
}

} // namespace bk
