#include "auth/TokenStore.h"

#include "platform/Paths.h"

namespace bk::auth {

QString TokenStore::folder()
{
    return paths::stateFolder() + "/tokens";
}

QString TokenStore::fileFor(const QString& key)
{
    return folder() + '/' + paths::digest(key.toUtf8()) + ".token";
}

} // namespace bk::auth
