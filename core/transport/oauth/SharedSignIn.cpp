#include "transport/oauth/SharedSignIn.h"

#include "base/settings/Settings.h"
#include "transport/oauth/Resource.h"
#include "transport/oauth/SignIn.h"
#include "transport/oauth/TokenStore.h"

#include <QFile>
#include <QTimer>

namespace bk::auth {

bool hasTokens(const Entry& entry)
{
    return entry.kind() == Kind::Bridge && QFile::exists(TokenStore::fileFor(keyFor(entry)));
}

QStringList entriesSharingSignIn(const Entry& entry)
{
    QStringList names;
    for (const Entry& other : loadSettings().value_or(Settings()).entries) {
        if (other.kind() == Kind::Bridge && keyFor(other) == keyFor(entry))
            names += other.name;
    }
    return names;
}

void signOutIfUnused(const Entry& removed, QObject* context, Completion<> done)
{
    if (!hasTokens(removed) || !entriesSharingSignIn(removed).isEmpty()) {
        QTimer::singleShot(0, context, [done = std::move(done)] { done({}); });
        return;
    }
    signOut(removed, context, [name = removed.name, done = std::move(done)](const Result<bool>& erased) {
        done(erased ? Result<>()
                    : fail(QString("the tokens of \"%1\" are still stored: %2").arg(name, erased.error())));
    });
}

} // namespace bk::auth
