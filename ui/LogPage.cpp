#include "ui/LogPage.h"

#include "base/platform/Log.h"
#include "base/platform/Paths.h"
#include "ui/Background.h"
#include "ui/Look.h"

#include <QBoxLayout>
#include <QFileInfo>
#include <QFontDatabase>
#include <QScrollBar>

namespace bk::ui {
namespace {

constexpr int maxLogLines = 2000;
constexpr qsizetype maxLogLineLength = 1000;
constexpr qint64 maxLogBytes = 512 << 10;
constexpr Duration logPause = 300ms;

struct LogPiece {
    QStringList lines;
    qint64 end = 0;
};

Result<LogPiece> linesOf(const QString& path, qint64 from)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return file.exists() ? fail(QString("cannot read %1: %2").arg(path, file.errorString())) : Result<LogPiece>();
    const qint64 start = std::max(from, file.size() - maxLogBytes);
    file.seek(start);
    const QByteArray bytes = file.read(maxLogBytes);
    const qsizetype whole = bytes.lastIndexOf('\n') + 1;
    QStringList lines = QString::fromUtf8(bytes.first(whole)).split('\n', Qt::SkipEmptyParts);
    for (QString& line : lines) {
        if (line.size() > maxLogLineLength)
            line = line.first(maxLogLineLength) + u'…';
    }
    return LogPiece{lines, start + whole};
}

/// The first read, and one after a rotation, start in the older file.
Result<LogPiece> newLinesOf(const QString& path, std::optional<qint64> offset)
{
    if (offset && QFileInfo(path).size() >= *offset)
        return linesOf(path, *offset);
    const QStringList older = linesOf(log::olderFile(path), offset.value_or(0)).value_or(LogPiece()).lines;
    return linesOf(path, 0).transform(
        [&older](const LogPiece& piece) { return LogPiece{older + piece.lines, piece.end}; });
}

QStringList newestOf(const QStringList& lines)
{
    return lines.last(std::min<qsizetype>(lines.size(), maxLogLines));
}

} // namespace

LogPage::LogPage()
{
    search_->setAccessibleName(tr("Search the log"));
    search_->setPlaceholderText(tr("Search the log"));
    search_->setClearButtonEnabled(true);
    text_->setAccessibleName(tr("Log"));
    text_->setReadOnly(true);
    text_->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    text_->setMaximumBlockCount(maxLogLines);
    text_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    connect(search_, &QLineEdit::textChanged, this, &LogPage::search);
    setFocusProxy(search_);
    QVBoxLayout* layout = pageLayout(this);
    layout->addWidget(search_);
    layout->addWidget(error_);
    layout->addWidget(text_, 1);
}

void LogPage::setEntry(const QString& name)
{
    file_ = paths::logFile(name);
    offset_.reset();
    lines_.clear();
    search();
    if (isVisible())
        read();
}

void LogPage::showEvent(QShowEvent* /*event*/)
{
    read();
}

void LogPage::hideEvent(QHideEvent* /*event*/)
{
    nextRead_.stop();
}

void LogPage::read()
{
    nextRead_.startIn(logPause);
    inBackground(
        this, [file = file_, offset = offset_] { return newLinesOf(file, offset); },
        [this, file = file_, offset = offset_](const Result<LogPiece>& piece) {
            if (file != file_ || offset != offset_)
                return;
            error_->display(piece ? QString() : piece.error());
            if (!piece)
                return;
            offset_ = piece->end;
            if (!piece->lines.isEmpty()) {
                lines_ = newestOf(lines_ + piece->lines);
                append(newestOf(piece->lines));
            }
        });
}

void LogPage::append(const QStringList& lines)
{
    const bool wasEmpty = text_->document()->isEmpty();
    if (const QStringList matching = lines.filter(search_->text(), Qt::CaseInsensitive); !matching.isEmpty())
        text_->appendPlainText(matching.join('\n'));
    if (wasEmpty)
        text_->verticalScrollBar()->triggerAction(QScrollBar::SliderToMaximum);
}

void LogPage::search()
{
    text_->clear();
    text_->setPlaceholderText(search_->text().isEmpty() ? tr("Nothing has been logged yet.") : tr("No line matches."));
    append(lines_);
}

} // namespace bk::ui
