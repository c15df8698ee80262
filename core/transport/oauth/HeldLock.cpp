#include "transport/oauth/HeldLock.h"

#include <QTimer>

namespace bk::auth {

void awaitLock(const QString& path, Duration timeout, QObject* context, const Completion<HeldLock>& done,
               const std::function<void()>& onBusy)
{
    constexpr Duration interval = 25ms;
    auto lock = FileLock::acquire(path);
    if (!lock)
        return done(fail(lock.error()));
    if (*lock)
        return done(std::make_shared<const FileLock>(std::move(**lock)));
    if (timeout <= 0ms)
        return done(fail(QString("another Bridgekeeper process does not let go of %1").arg(path)));
    if (onBusy)
        onBusy();
    QTimer::singleShot(interval, context, [=] { awaitLock(path, timeout - interval, context, done, onBusy); });
}

} // namespace bk::auth
