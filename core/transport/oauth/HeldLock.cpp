#include "transport/oauth/HeldLock.h"

#include <QTimer>

namespace bk::auth {

void awaitLock(const QString& path, Duration patience, QObject* context, const Completion<HeldLock>& done,
               const std::function<void()>& meanwhile)
{
    constexpr Duration interval = 25ms;
    auto lock = FileLock::acquire(path);
    if (!lock)
        return done(fail(lock.error()));
    if (*lock)
        return done(std::make_shared<const FileLock>(std::move(**lock)));
    if (patience <= 0ms)
        return done(fail(QString("another Bridgekeeper process does not let go of %1").arg(path)));
    if (meanwhile)
        meanwhile();
    QTimer::singleShot(interval, context, [=] { awaitLock(path, patience - interval, context, done, meanwhile); });
}

} // namespace bk::auth
