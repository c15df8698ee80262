// Keeps to one tray for each home, and lets a second launch call up the first.
#pragma once

#include "base/platform/Files.h"
#include "base/platform/LocalSocket.h"

namespace bk::ui {

class SingleInstance : public QObject {
    Q_OBJECT
public:
    /// Null when a tray runs already; that one then emits launchedAgain().
    static Result<std::unique_ptr<SingleInstance>> claim();

    explicit SingleInstance(FileLock lock) : lock_(std::move(lock)) {}

signals:
    void launchedAgain();

private:
    FileLock lock_;
    std::unique_ptr<LocalListener> listener_;
};

} // namespace bk::ui
