#include "manage/worker/DiskCatalogue.h"

#include "base/platform/Files.h"
#include "base/platform/Paths.h"
#include "base/protocol/Message.h"
#include "transport/oauth/Account.h"
#include "transport/oauth/Resource.h"

#include <QDateTime>
#include <QDirIterator>
#include <QJsonDocument>
#include <QTemporaryFile>

#include <mutex>

namespace bk {
namespace {

constexpr int daysKeptUnused = 90;

QString catalogueFolder()
{
    return paths::cacheFolder() + "/catalogue";
}

void removeUnused()
{
    const QDateTime oldest = QDateTime::currentDateTimeUtc().addDays(-daysKeptUnused);
    for (QDirIterator files(catalogueFolder(), QDir::Files); files.hasNext();) {
        if (const QFileInfo file = files.nextFileInfo(); file.lastModified() < oldest)
            QFile::remove(file.filePath());
    }
}

/// Atomic, but not synced: that would stall calls for the sake of a cache.
void replaceFile(const QString& path, const QByteArray& bytes)
{
    QString staged;
    // Windows renames no file that is open, and this one is until it is destroyed.
    if (QTemporaryFile file(path); file.open() && file.write(bytes) == bytes.size() && file.flush()) {
        file.setAutoRemove(false);
        staged = file.fileName();
    }
    if (!staged.isEmpty() && !renameOver(staged, path))
        QFile::remove(staged);
}

} // namespace

DiskCatalogue::DiskCatalogue(const Entry& entry, const QByteArray& context)
    : scope_(QJsonDocument(entry.withoutPolicy().toJson()).toJson(QJsonDocument::Compact) + context + '\n'),
      accountKey_(entry.kind() == Kind::Bridge ? auth::keyFor(entry) : QString())
{
}

Json DiskCatalogue::recall(const std::string& key)
{
    const Json result = readFile(pathOf(key), maxMessageBytes).and_then(parseWireJson).value_or(Json());
    return result.isObject() ? result : Json();
}

bool DiskCatalogue::isFresh(const std::string& key)
{
    const QFileInfo file(pathOf(key));
    return file.exists() && file.lastModified() > QDateTime::currentDateTimeUtc().addDays(-1);
}

/// Before the client has its reply, so that the next client finds it however soon that starts.
void DiskCatalogue::remember(const std::string& key, const Json& result)
{
    const QString path = pathOf(key);
    if (QFile file(path);
        file.open(QIODevice::ReadWrite | QIODevice::ExistingOnly) && file.readAll() == result.bytes()) {
        file.setFileTime(QDateTime::currentDateTimeUtc(), QFileDevice::FileModificationTime);
        return;
    }
    if (makePrivateFolder(catalogueFolder())) {
        replaceFile(path, result.bytes());
        static std::once_flag once;
        std::call_once(once, removeUnused);
    }
}

QString DiskCatalogue::pathOf(const std::string& key) const
{
    const QByteArray account = accountKey_.isEmpty() ? QByteArray() : auth::readAccount(accountKey_);
    return catalogueFolder() + '/' + paths::digest(scope_ + account + QByteArray::fromStdString(key)) + ".json";
}

} // namespace bk
