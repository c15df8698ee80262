// Tells a view when a retry countdown shows a new second. Its timer runs only while the view is visible and
// an entry is counting down, so an idle tray never wakes.
#pragma once

#include "base/platform/Timer.h"
#include "ui/EntryModel.h"

namespace bk::ui {

class Countdown : public QObject {
    Q_OBJECT
public:
    explicit Countdown(const EntryModel& model);

    void setVisible(bool visible);
    bool isRunning() const { return timer_.isActive(); }

signals:
    void ticked();

private:
    void tick();
    void schedule();

    const EntryModel& model_;
    Timer timer_{[this] { tick(); }};
    bool visible_ = false;
};

} // namespace bk::ui
