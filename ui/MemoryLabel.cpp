#include "ui/MemoryLabel.h"

#include "base/ipc/Status.h"
#include "ui/Background.h"

namespace bk::ui {

MemoryLabel::MemoryLabel()
{
    timer_.setInterval(10s);
    timer_.callOnTimeout(this, &MemoryLabel::measure);
}

void MemoryLabel::follow(const ProcessSet& processes)
{
    if (std::exchange(processes_, processes) != processes && timer_.isActive())
        measure();
}

void MemoryLabel::showEvent(QShowEvent* /*event*/)
{
    timer_.start();
    measure();
}

void MemoryLabel::hideEvent(QHideEvent* /*event*/)
{
    timer_.stop();
}

void MemoryLabel::measure()
{
    inBackground(
        this, [processes = processes_] { return footprintsOf({&processes, 1}).front(); },
        [this](qint64 bytes) { setText(memoryText(bytes)); });
}

} // namespace bk::ui
