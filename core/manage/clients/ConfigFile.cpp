#include "manage/clients/ConfigFile.h"

#include "base/platform/Files.h"
#include "base/platform/Paths.h"
#include "manage/clients/FolderLock.h"

#include <QDateTime>
#include <QDir>

namespace bk::clients {
namespace {

constexpr qint64 maxConfig = 64 << 20;
constexpr qsizetype backupsKept = 10;
constexpr int editAttempts = 5;

Result<> backUp(const Client& client, const QByteArray& bytes)
{
    QDir folder(backupFolder(client));
    const QString time = QDateTime::currentDateTimeUtc().toString("yyyyMMdd-HHmmss-zzz-");
    return writePrivateFile(folder.filePath(time + QFileInfo(client.configFile()).fileName()), bytes)
        .transform([&folder] {
            for (const QString& name : folder.entryList(QDir::Files, QDir::Name | QDir::Reversed).mid(backupsKept))
                folder.remove(name);
        });
}

Result<bool> replaceConfig(const Client& client, const FileContent& before, const FileContent& after)
{
    const QString path = client.configFile();
    const auto lock = client.locksConfig ? FolderLock::acquire(path + ".lock") : nullptr;
    return lock ? replaceUserFile(path, before, after) : fail(lock.error());
}

} // namespace

Result<FileContent> readConfig(const Client& client)
{
    return readUserFile(client.configFile(), maxConfig).transform(withoutByteOrderMark);
}

Result<> editConfig(const Client& client, const std::function<Result<Rewrite>(const FileContent&)>& edit)
{
    const QString path = client.configFile();
    const auto lock = FileLock::await(paths::runFolder() + "/clients.lock", "editing a client's config");
    if (!lock)
        return fail(lock.error());

    for (int attempt = 0; attempt < editAttempts; ++attempt) {
        const auto before = readUserFile(path, maxConfig);
        if (!before)
            return fail(before.error());
        const auto rewrite = edit(withoutByteOrderMark(*before));
        if (!rewrite)
            return fail(rewrite.error());
        const FileContent after = rewrite->value_or(*before);
        if (after == *before)
            return {};
        const auto replaced = (*before ? backUp(client, before->value_or(QByteArray())) : Result<>()).and_then([&] {
            return replaceConfig(client, *before, after);
        });
        if (!replaced)
            return fail(replaced.error());
        if (*replaced)
            return {};
    }
    return fail(QString("%1 keeps changing and was left as it is; quit %2 and try again").arg(path, client.name));
}

QString backupFolder(const Client& client)
{
    return paths::stateFolder() + "/backups/" + client.id;
}

} // namespace bk::clients
