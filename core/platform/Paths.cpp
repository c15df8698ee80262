#include "platform/Paths.h"

#include <QCryptographicHash>
#include <QDir>

namespace bk::paths {
namespace {

QString folder(const char* usual, const char* underCustomHome = "")
{
    const QString custom = customHome();
    return custom.isEmpty() ? QDir::homePath() + usual : custom + underCustomHome;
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

QString customHome()
{
    const QString home = qEnvironmentVariable(homeVariable);
    return home.isEmpty() ? home : QDir::cleanPath(QDir(home).absolutePath());
}

QString settingsFile()
{
    return folder("/.config/bridgekeeper") + "/settings.json";
}

QString stateFolder()
{
    return folder("/.local/state/bridgekeeper");
}

QString cacheFolder()
{
    return folder("/.cache/bridgekeeper", "/cache");
}

QString runFolder()
{
    return stateFolder() + "/run";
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
    return stateFolder() + "/logs/" + fileNameFor(entry) + ".log";
}

QString supervisorLogFile()
{
    return stateFolder() + "/logs/supervisor.log";
}

QString digest(const QByteArray& bytes)
{
    return QString::fromLatin1(QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).first(16).toHex());
}

} // namespace bk::paths
