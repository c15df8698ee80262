// macOS and Windows have no session bus, and their keychains need none. One attempt is made, with an empty address.
#include "base/platform/SessionBus.h"

namespace bk::sessionBus {

QStringList likelyAddresses(const QString& /*knownSocket*/)
{
    return {QString()};
}

QStringList addressesIn(const QProcessEnvironment& /*environment*/)
{
    return {};
}

QString socketOf(const QString& /*address*/)
{
    return {};
}

} // namespace bk::sessionBus
