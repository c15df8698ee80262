#include "ui/Timeline.h"

#include "ui/Labels.h"
#include "ui/Look.h"
#include "ui/Phrases.h"
#include "ui/StateIcon.h"

#include <QHelpEvent>
#include <QPainter>
#include <QPainterPath>
#include <QToolTip>

#include <set>

namespace bk::ui {
namespace {

constexpr int barHeight = 14;
constexpr int legendGap = 6;
/// A minimum width keeps a short outage visible on a long timeline.
constexpr qreal minSpan = 3;
constexpr qsizetype changesSpoken = 10;

QString changeText(const StateChange& change)
{
    const QString text = clockText(change.at) + ' ' + nameOf(change.state);
    return isTrouble(change.state) && !change.error.isEmpty() ? text + ": " + change.error : text;
}

} // namespace

Timeline::Timeline()
{
    setAccessibleName(tr("Timeline of states"));
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
}

void Timeline::display(std::deque<StateChange> changes)
{
    changes_ = std::move(changes);
    QStringList latest;
    for (auto change = changes_.rbegin(); change != changes_.rend() && latest.size() < changesSpoken; ++change)
        latest += changeText(*change);
    setAccessibleDescription(latest.join('\n'));
    update();
}

QSize Timeline::minimumSizeHint() const
{
    return {0, barHeight + legendGap + fontMetrics().height()};
}

bool Timeline::event(QEvent* event)
{
    if (event->type() != QEvent::ToolTip || changes_.empty())
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const std::vector<qreal> starts = edges();
    const auto after = std::upper_bound(starts.begin() + 1, starts.end() - 1, help->x());
    const StateChange& change = changes_[static_cast<size_t>(after - starts.begin() - 1)];
    QToolTip::showText(help->globalPos(), plainToolTip(changeText(change)), this);
    return true;
}

std::vector<qreal> Timeline::edges() const
{
    const auto count = static_cast<qreal>(changes_.size());
    const qreal least = std::min(minSpan, width() / count);
    const WallTime start = changes_.front().at;
    const std::chrono::duration<qreal> whole = std::max(wallTimeNow() - start, 1ms);
    std::vector<qreal> edges;
    qreal share = 0;
    for (const StateChange& change : changes_) {
        // The wall clock may have been set back.
        share = std::clamp((change.at - start) / whole, share, 1.0);
        edges.push_back(least * static_cast<qreal>(edges.size()) + share * (width() - least * count));
    }
    edges.push_back(width());
    return edges;
}

void Timeline::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QPainterPath bar;
    bar.addRoundedRect(QRectF(0, 0, width(), barHeight), 4, 4);
    painter.fillPath(bar, faded(palette().text().color(), 0.1F));
    if (changes_.empty())
        return;
    const std::vector<qreal> starts = edges();
    for (size_t change = 0; change < changes_.size(); ++change) {
        const qreal left = std::floor(starts[change]);
        QPainterPath span;
        span.addRect(left, 0, std::floor(starts[change + 1]) - left, barHeight);
        painter.fillPath(bar.intersected(span), colourOf(changes_[change].state));
    }
    paintLegend(painter, rect().adjusted(0, barHeight + legendGap, 0, 0));
    const Duration onePixel = (wallTimeNow() - changes_.front().at) / std::max(width(), 1);
    nextPaint_.startIn(std::max<Duration>(onePixel, 1s));
}

void Timeline::paintLegend(QPainter& painter, const QRect& line) const
{
    painter.setPen(faded(palette().text().color()));
    QRect since;
    painter.drawText(line, Qt::AlignLeft, tr("since %1").arg(clockText(changes_.front().at)), &since);
    std::set<State, std::greater<>> worstFirst;
    for (const StateChange& change : changes_)
        worstFirst.insert(change.state);
    const int side = line.height() - 2;
    int right = line.right();
    for (const State state : worstFirst) {
        const int left = right - fontMetrics().horizontalAdvance(nameOf(state));
        if (left - 2 * side < since.right())
            break;
        painter.drawText(line.adjusted(left, 0, 0, 0), Qt::AlignLeft, nameOf(state));
        paintBadge(painter, QRectF(left - side - 4, line.top() + 1, side, side), state);
        right = left - 2 * side - 4;
    }
}

} // namespace bk::ui
