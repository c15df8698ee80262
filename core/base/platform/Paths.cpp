#include "base/platform/Paths.h"

#include "base/platform/Native.h"

#include <QCryptographicHash>
#include <QDir>

namespace bk::paths {
namespace {

QString folder(const char* usual, const char* underCustomHome = "")
{
    const QString custom = customHome();
    return custom.isEmpty() ? userHome() + usual : custom + underCustomHome;
}

QString logFolder()
{
    return folder(native::ownFolders().logs, "/logs");
}

/// Entry names are free text, so their files carry a readable part and a digest.
QString fileNameFor(const QString& entry)
{
    QString readable = entry.left(24);
    for (QChar& character : readable) {
        if (character.unicode() > 127 || !character.isLetterOrNumber())
            character = '_';
    }
    return readable + '-' + digest(entry.toUtf8()).left(12);
}

} // namespace

QString userHome()
{
    const QString home = qEnvironmentVariable(userHomeVariable);
    return home.isEmpty() ? QDir::homePath() : QDir::cleanPath(home);
}

QString customHome()
{
    const QString home = qEnvironmentVariable(homeVariable);
    return home.isEmpty() ? home : QDir::cleanPath(QDir(home).absolutePath());
}

QString settingsFile()
{
    return folder(native::ownFolders().settings) + "/settings.json";
}

QString stateFolder()
{
    return folder(native::ownFolders().state);
}

QString cacheFolder()
{
    return folder(native::ownFolders().cache, "/cache");
}

QString runFolder()
{
    return stateFolder() + "/run";
}

QString supervisorLock()
{
    return runFolder() + "/supervisor.lock";
}

QString controlSocket()
{
    return runFolder() + "/control.sock";
}

QString workerSocket(const QString& entry)
{
    return runFolder() + '/' + fileNameFor(entry) + ".sock";
}

QString logFile(const QString& entry)
{
    return logFolder() + '/' + fileNameFor(entry) + ".log";
}

QString supervisorLogFile()
{
    return logFolder() + "/supervisor.log";
}

bool hasFolder(const QString& name)
{
    return QDir::fromNativeSeparators(name).contains('/');
}

QString digest(const QByteArray& bytes)
{
    return QString::fromLatin1(QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).first(16).toHex());
}

} // namespace bk::paths
