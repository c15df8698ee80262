#include "platform/Log.h"

#include "platform/Files.h"

#include <QDateTime>
#include <QFileInfo>

#include <fcntl.h>
#include <poll.h>

#include <climits>
#include <cstdio>
#include <mutex>

namespace bk {

Q_LOGGING_CATEGORY(lcBridge, "bridgekeeper", QtInfoMsg)

namespace log {
namespace {

constexpr qint64 rotationBytes = 1 << 20;
constexpr qsizetype shortestSecret = 6;

/// The window works on files in a thread of its own.
std::mutex secretsMutex;
QStringList secrets;
QString logPath;

/// A client may never read our stderr. What its pipe cannot take is dropped.
void writeToStandardError(QtMsgType /*type*/, const QMessageLogContext& /*context*/, const QString& text)
{
    const QByteArray line = masked(text).toUtf8() + '\n';
    for (qsizetype at = 0; at < line.size(); at += PIPE_BUF) {
        pollfd output{.fd = STDERR_FILENO, .events = POLLOUT};
        const auto size = static_cast<size_t>(std::min<qsizetype>(PIPE_BUF, line.size() - at));
        if (::poll(&output, 1, 0) != 1 || ::write(STDERR_FILENO, line.constData() + at, size) < 0)
            return;
    }
}

/// Opens the file for each message, so that it follows a rotation by another process.
void writeToFile(QtMsgType /*type*/, const QMessageLogContext& /*context*/, const QString& text)
{
    const QByteArray name = QFile::encodeName(logPath);
    const Descriptor file(::open(name.constData(), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
    const QString time = QDateTime::currentDateTime().toString("yyyy-MM-dd HH:mm:ss.zzz ");
    const QByteArray line = (time + masked(text).replace('\n', '\n' + time)).toUtf8() + '\n';
    if (::write(file.get(), line.constData(), static_cast<size_t>(line.size())) > 0
        && ::lseek(file.get(), 0, SEEK_CUR) > rotationBytes)
        std::rename(name.constData(), (name + ".1").constData());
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

void addSecret(const QString& secret)
{
    const std::scoped_lock lock(secretsMutex);
    if (secret.size() < shortestSecret || secrets.contains(secret))
        return;
    // Longest first, so that a secret which contains another is masked whole.
    secrets.insert(std::ranges::upper_bound(secrets, secret.size(), std::greater(), &QString::size), secret);
}

QString masked(QString text)
{
    const std::scoped_lock lock(secretsMutex);
    for (const QString& secret : std::as_const(secrets))
        text.replace(secret, "***");
    return text;
}

QString excerpt(const QString& text, qsizetype limit)
{
    QString words = masked(text);
    std::ranges::replace_if(
        words, [](QChar character) { return character.category() == QChar::Other_Control; }, ' ');
    words = std::move(words).simplified();
    if (words.size() <= limit)
        return words;
    return words.left(words[limit].isLowSurrogate() ? limit - 1 : limit) + "…";
}

} // namespace log
} // namespace bk
