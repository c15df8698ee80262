// An entry at a glance: its figures, the timeline of its states and the plot of its call times.
#pragma once

#include "ui/CallPlot.h"
#include "ui/Labels.h"
#include "ui/MemoryLabel.h"
#include "ui/Timeline.h"

namespace bk::ui {

class OverviewPage : public QWidget {
    Q_OBJECT
public:
    OverviewPage();

    void display(const EntryStatus& entry);
    void display(const Activity& activity);

private:
    /// One for each row of the table of figures.
    std::vector<QLabel*> values_;
    MemoryLabel* memory_ = new MemoryLabel;
    Timeline* timeline_ = new Timeline;
    QLabel* callSummary_ = hintLabel();
    CallPlot* plot_ = new CallPlot;
};

} // namespace bk::ui
