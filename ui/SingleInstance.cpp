#include "ui/SingleInstance.h"

#include "base/platform/Paths.h"

namespace bk::ui {

Result<std::unique_ptr<SingleInstance>> SingleInstance::claim()
{
    const QString socket = paths::runFolder() + "/tray.sock";
    const QString lockFile = paths::runFolder() + "/tray.lock";
    // The lock's holder may be about to listen, or about to exit.
    constexpr int attempts = 50;
    for (int attempt = 0; attempt < attempts; ++attempt) {
        if (connectLocal(socket))
            return nullptr;
        auto lock = FileLock::acquire(lockFile, 100ms);
        if (!lock)
            return fail(lock.error());
        std::optional<FileLock>& held = *lock;
        if (!held)
            continue;
        auto instance = std::make_unique<SingleInstance>(std::move(*held));
        auto listener =
            LocalListener::listen(socket, [self = instance.get()](const auto&) { emit self->launchedAgain(); });
        if (!listener)
            return fail(listener.error());
        instance->listener_ = std::move(*listener);
        return instance;
    }
    return fail(tr("another tray holds %1 but does not answer; end it and try again").arg(lockFile));
}

} // namespace bk::ui
