#include "manage/clients/FolderLock.h"

#include "base/platform/Files.h"

#include <QDateTime>
#include <QDeadlineTimer>
#include <QDir>

#include <thread>

namespace bk::clients {
namespace {

constexpr Duration abandonedAfter = 10s;

} // namespace

Result<std::unique_ptr<FolderLock>> FolderLock::acquire(const QString& folder)
{
    const QFileInfo parent(QFileInfo(folder).path());
    if (auto made = makePrivateFolder(parent.filePath()); !made)
        return fail(made.error());
    if (!parent.isWritable())
        return fail(QString("%1 is read-only; make it writable, or edit the config by hand").arg(parent.filePath()));

    for (const QDeadlineTimer patience(abandonedAfter + 2s); !patience.hasExpired();
         std::this_thread::sleep_for(25ms)) {
        if (QDir().mkdir(folder)) {
            auto lock = std::make_unique<FolderLock>(folder);
            // Another writer could rename a folder of its own over an empty one.
            return writePrivateFile(folder + "/owner.bridgekeeper", {}).transform([&lock] { return std::move(lock); });
        }
        const QFileInfo held(folder);
        if (!held.isSymLink() && Duration(held.lastModified().msecsTo(QDateTime::currentDateTime())) > abandonedAfter)
            QDir(folder).removeRecursively();
    }
    return fail(QString("%1 stays locked, so the config was left as it is; quit the client and try again").arg(folder));
}

FolderLock::~FolderLock()
{
    QDir(folder_).removeRecursively();
}

} // namespace bk::clients
