// An entry's recent calls, newest first.
#pragma once

#include "base/ipc/Activity.h"
#include "ui/Labels.h"

#include <QTreeWidget>

namespace bk::ui {

class CallsPage : public QWidget {
    Q_OBJECT
public:
    CallsPage();

    void display(const std::deque<CallRecord>& calls);

private:
    QTreeWidget* table_ = new QTreeWidget;
    QLabel* empty_ = emptyLabel(tr("No calls yet.\nEach call's tool, time and size will appear here; "
                                   "its arguments and result never do."));
    std::optional<CallRecord> newest_;
};

} // namespace bk::ui
