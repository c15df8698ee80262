#include "base/platform/Log.h"

#include "base/platform/Files.h"
#include "base/platform/Native.h"
#include "base/secrets/Masking.h"

#include <QDateTime>
#include <QFileInfo>

#include <mutex>

namespace bk {

Q_LOGGING_CATEGORY(lcBridge, "bridgekeeper", QtInfoMsg)

namespace log {
namespace {

constexpr qint64 rotationBytes = 1 << 20;
constexpr qsizetype minSecretLength = 6;
constexpr qsizetype maxTokens = 1000;

/// The window works on files in a thread of its own.
std::mutex secretsMutex;
QStringList knownSecrets;
/// Those of them that may be forgotten, oldest first.
QStringList tokens;
QString logPath;

/// Returns whether it is new. The caller holds the mutex.
bool insertSecret(const QString& secret)
{
    if (secret.size() < minSecretLength || knownSecrets.contains(secret))
        return false;
    knownSecrets += secret;
    return true;
}

/// A client may never read our stderr. What its pipe cannot take is dropped.
void writeToStandardError(QtMsgType /*type*/, const QMessageLogContext& /*context*/, const QString& text)
{
    native::offerToStandardError(masked(text).toUtf8() + '\n');
}

/// Opens the file for each message, so that it follows a rotation by another process.
void writeToFile(QtMsgType /*type*/, const QMessageLogContext& /*context*/, const QString& text)
{
    const QString time = QDateTime::currentDateTime().toString("yyyy-MM-dd HH:mm:ss.zzz ");
    const QByteArray line = (time + masked(text).replace('\n', '\n' + time)).toUtf8() + '\n';
    if (native::appendToFile(logPath, line) > rotationBytes)
        renameOver(logPath, olderFile(logPath));
}

} // namespace

void toStandardError()
{
    qInstallMessageHandler(writeToStandardError);
}

void toFile(const QString& path)
{
    logPath = path;
    qInstallMessageHandler(makePrivateFolder(QFileInfo(path).absolutePath()) ? writeToFile : writeToStandardError);
}

QString olderFile(const QString& path)
{
    return path + ".1";
}

void addSecret(const QString& secret)
{
    if (secret.size() < minSecretLength)
        return;
    const std::scoped_lock lock(secretsMutex);
    for (const QString& form : secrets::formsOf(secret)) {
        if (!insertSecret(form))
            tokens.removeOne(form);
    }
}

void addToken(const QString& token)
{
    const std::scoped_lock lock(secretsMutex);
    if (insertSecret(token) || tokens.removeOne(token))
        tokens += token;
    if (tokens.size() > maxTokens)
        knownSecrets.removeOne(tokens.takeFirst());
}

QString masked(QString text)
{
    const std::scoped_lock lock(secretsMutex);
    return secrets::masked(std::move(text), knownSecrets);
}

QString excerpt(const QString& text, qsizetype limit)
{
    QString words = masked(text);
    std::ranges::replace_if(words, [](QChar character) { return character.category() == QChar::Other_Control; }, ' ');
    words = std::move(words).simplified();
    if (words.size() <= limit)
        return words;
    return words.left(words[limit].isLowSurrogate() ? limit - 1 : limit) + "…";
}

} // namespace log
} // namespace bk
