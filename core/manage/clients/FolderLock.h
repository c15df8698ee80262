// The lock that Cline's own writers take: a folder beside the config, which counts as abandoned after ten seconds.
#pragma once

#include "base/platform/Result.h"

#include <memory>

namespace bk::clients {

class FolderLock {
public:
    /// Waits until the lock is released or abandoned.
    static Result<std::unique_ptr<FolderLock>> acquire(const QString& folder);

    explicit FolderLock(QString folder) : folder_(std::move(folder)) {}
    ~FolderLock();
    Q_DISABLE_COPY_MOVE(FolderLock)

private:
    QString folder_;
};

} // namespace bk::clients
