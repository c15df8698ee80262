// The memory that an entry's processes hold. It measures only while it is on screen.
#pragma once

#include "base/platform/Footprint.h"

#include <QLabel>
#include <QTimer>

namespace bk::ui {

class MemoryLabel : public QLabel {
    Q_OBJECT
public:
    MemoryLabel();

    void follow(const ProcessSet& processes);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void measure();

    ProcessSet processes_;
    QTimer timer_;
};

} // namespace bk::ui
