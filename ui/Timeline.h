// An entry's states as one bar, from the oldest change kept until now, with a legend below it.
#pragma once

#include "base/ipc/Activity.h"
#include "base/platform/Timer.h"

#include <QWidget>

namespace bk::ui {

class Timeline : public QWidget {
    Q_OBJECT
public:
    Timeline();

    void display(std::deque<StateChange> changes);
    QSize minimumSizeHint() const override;

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    /// Where each change starts, and then the right edge.
    std::vector<qreal> edges() const;
    void paintLegend(QPainter& painter, const QRect& line) const;

    std::deque<StateChange> changes_;
    /// Only painting starts it, so a hidden timeline never wakes.
    Timer nextPaint_{[this] { update(); }};
};

} // namespace bk::ui
