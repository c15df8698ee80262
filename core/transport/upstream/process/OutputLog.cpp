#include "transport/upstream/process/OutputLog.h"

#include "base/platform/Log.h"

#include <QRegularExpression>

namespace bk {
namespace {

constexpr qsizetype longestLogLine = 16 * 1024;

/// The two ends of an oversize line. The cut may have gone through a secret, whose rest would not be recognised.
QString withoutCutWords(const QByteArray& ends)
{
    const QByteArray head = ends.first(ends.size() / 2);
    const QByteArray tail = ends.sliced(head.size());
    return log::masked(QString::fromUtf8(head)).section(' ', 0, -2) + " … "
           + log::masked(QString::fromUtf8(tail)).section(' ', 1);
}

} // namespace

OutputLog::OutputLog(std::unique_ptr<Stream> stream) : stream_(std::move(stream)), reader_(longestLogLine)
{
    QObject::connect(stream_.get(), &Stream::received, [this](std::string_view bytes) { take(bytes); });
    stream_->setReading(true);
}

QString OutputLog::quoteLastLines()
{
    stream_->readAvailable();
    take("\n");
    if (lastLines_.isEmpty())
        return {};
    static const QRegularExpression colours(R"(\x1b\[[0-9;]*[A-Za-z])");
    QStringList lines;
    for (QString line : std::as_const(lastLines_))
        lines += log::excerpt(line.remove(colours), 200);
    return "; its last output was: " + lines.join(" | ");
}

void OutputLog::write(const QByteArray& line)
{
    qCInfo(lcBridge).noquote() << log::masked(QString::fromUtf8(line)).left(longestLogLine);
}

/// One log message for all the lines of a read, which keeps a flood cheap.
void OutputLog::take(std::string_view bytes)
{
    QStringList lines;
    while (const auto line = reader_.next(bytes))
        lines += remember(*line);
    if (!lines.isEmpty())
        qCInfo(lcBridge).noquote() << lines.join('\n');
}

QString OutputLog::remember(const Line& line)
{
    constexpr qsizetype linesKept = 8;
    QString text = line.oversize ? withoutCutWords(line.text) : QString::fromUtf8(line.text);
    // A stack trace's frames would push out the line that names the error.
    if (!line.text.startsWith("    at "))
        lastLines_ += text;
    if (lastLines_.size() > linesKept)
        lastLines_.removeFirst();
    return text;
}

} // namespace bk
