// How long each recent call took, oldest on the left. The scale is logarithmic: one slow call must not flatten the
// rest.
#pragma once

#include "base/ipc/Activity.h"

#include <QWidget>

namespace bk::ui {

class CallPlot : public QWidget {
    Q_OBJECT
public:
    CallPlot();

    void display(std::deque<CallRecord> calls);
    /// As in "12 calls, median 3 ms, slowest 1.2 s, 1 failed". Empty when there are none.
    QString summary() const;
    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::deque<CallRecord> calls_;
};

} // namespace bk::ui
