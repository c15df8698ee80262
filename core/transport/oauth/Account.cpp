#include "transport/oauth/Account.h"

#include "base/platform/Files.h"
#include "base/platform/Paths.h"

namespace bk::auth {

QString accountFolder()
{
    return paths::stateFolder() + "/accounts";
}

QString accountFile(const QString& key)
{
    return accountFolder() + '/' + key;
}

QByteArray readAccount(const QString& key)
{
    constexpr qint64 limit = 1024;
    return readFile(accountFile(key), limit).value_or(QByteArray());
}

} // namespace bk::auth
