#include "ui/Countdown.h"

namespace bk::ui {

Countdown::Countdown(const EntryModel& model) : model_(model)
{
    connect(&model, &EntryModel::changed, this, &Countdown::schedule);
}

void Countdown::setVisible(bool visible)
{
    visible_ = visible;
    tick();
}

void Countdown::tick()
{
    schedule();
    if (visible_)
        emit ticked();
}

void Countdown::schedule()
{
    const Instant now = model_.now();
    Duration soonest = Duration::max();
    for (const EntryStatus& entry : model_.status().entries) {
        if (const Duration left = entry.health.retryAt.value_or(now) - now; left > 0ms)
            soonest = std::min(soonest, (left - 1ms) % 1s + 1ms);
    }
    if (visible_ && soonest != Duration::max())
        timer_.startIn(soonest);
    else
        timer_.stop();
}

} // namespace bk::ui
