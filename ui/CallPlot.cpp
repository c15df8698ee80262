#include "ui/CallPlot.h"

#include "ui/Look.h"
#include "ui/Phrases.h"
#include "ui/StateIcon.h"

#include <QPainter>

#include <cmath>

namespace bk::ui {
namespace {

using std::chrono::microseconds;

/// Limits the width of the bars when there are few calls.
constexpr size_t minSlots = 40;
constexpr microseconds shortestPlotted = 101us;

qreal decadeOf(microseconds time)
{
    return std::log10(static_cast<qreal>(std::max(time, shortestPlotted).count()));
}

} // namespace

CallPlot::CallPlot()
{
    setAccessibleName(tr("Plot of call times"));
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void CallPlot::display(std::deque<CallRecord> calls)
{
    calls_ = std::move(calls);
    setAccessibleDescription(summary());
    update();
}

QString CallPlot::summary() const
{
    if (calls_.empty())
        return {};
    std::vector<microseconds> times;
    std::ranges::transform(calls_, std::back_inserter(times), &CallRecord::duration);
    std::ranges::sort(times);
    const QString text = times.size() == 1
                             ? tr("1 call, %1").arg(callTimeText(times.front()))
                             : tr("%1 calls, median %2, slowest %3")
                                   .arg(times.size())
                                   .arg(callTimeText(times[times.size() / 2]), callTimeText(times.back()));
    const auto failures = std::ranges::count(calls_, CallRecord::Outcome::Error, &CallRecord::outcome);
    return failures == 0 ? text : tr("%1, %2 failed").arg(text).arg(failures);
}

QSize CallPlot::minimumSizeHint() const
{
    return {0, 4 * fontMetrics().height()};
}

void CallPlot::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    const QColor ink = palette().text().color();
    if (calls_.empty()) {
        painter.fillRect(rect(), faded(ink, 0.04F));
        painter.setPen(faded(ink));
        painter.drawText(rect(), Qt::AlignCenter, tr("No calls yet"));
        return;
    }
    const auto [fastest, slowest] = std::ranges::minmax(calls_, {}, &CallRecord::duration);
    const int bottom = static_cast<int>(std::ceil(decadeOf(fastest.duration))) - 1;
    const int top = static_cast<int>(std::floor(decadeOf(slowest.duration))) + 1;
    const int line = fontMetrics().height();
    const int labelWidth = fontMetrics().horizontalAdvance("1000 ms");
    const QRect area = rect().adjusted(labelWidth + 8, line / 2, 0, -line / 2 - 1);
    const auto heightOf = [&](qreal decade) { return (decade - bottom) / (top - bottom) * area.height(); };

    const int stride = 1 + (top - bottom) * line / std::max(area.height(), 1);
    for (int decade = bottom; decade <= top; decade += stride) {
        const int y = area.bottom() + 1 - qRound(heightOf(decade));
        painter.fillRect(area.left(), y, area.width(), 1, faded(ink, 0.12F));
        painter.setPen(faded(ink));
        painter.drawText(0, y - line / 2, labelWidth, line, Qt::AlignRight,
                         callTimeText(microseconds(std::llround(std::pow(10, decade)))));
    }

    painter.setRenderHint(QPainter::Antialiasing);
    const qreal slot = area.width() / static_cast<qreal>(std::max(calls_.size(), minSlots));
    qreal left = area.left();
    for (const CallRecord& call : calls_) {
        const qreal height = std::max(heightOf(decadeOf(call.duration)), 2.0);
        const QColor colour = call.outcome == CallRecord::Outcome::Error ? colourOf(State::Failed)
                              : call.outcome == CallRecord::Outcome::Cancelled
                                  ? colourOf(State::Off)
                                  : palette().color(QPalette::Active, QPalette::Highlight);
        painter.fillRect(QRectF(left, area.bottom() + 1 - height, slot * 0.72, height), colour);
        left += slot;
    }
}

} // namespace bk::ui
