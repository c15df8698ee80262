#include "ui/CallsPage.h"

#include "ui/Look.h"
#include "ui/Phrases.h"
#include "ui/StateIcon.h"

#include <QBoxLayout>
#include <QHeaderView>

namespace bk::ui {
namespace {

enum CallColumn { EndedColumn, ToolColumn, TimeColumn, SizeColumn, OutcomeColumn };

QTreeWidgetItem* withFiguresAligned(QTreeWidgetItem* row)
{
    for (const int column : {TimeColumn, SizeColumn})
        row->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    row->setTextAlignment(OutcomeColumn, Qt::AlignCenter);
    return row;
}

QTreeWidgetItem* rowFor(const CallRecord& call, int height)
{
    auto* row = new QTreeWidgetItem({clockText(call.endedAt), call.tool.simplified(), callTimeText(call.duration),
                                     QLocale().formattedDataSize(call.bytes, 1, QLocale::DataSizeSIFormat),
                                     nameOf(call.outcome)});
    if (call.outcome == CallRecord::Outcome::Error)
        row->setForeground(OutcomeColumn, colourOf(State::Failed));
    row->setSizeHint(EndedColumn, {0, height});
    return withFiguresAligned(row);
}

} // namespace

CallsPage::CallsPage()
{
    table_->setAccessibleName(tr("Recent calls"));
    table_->setHeaderLabels({tr("Ended"), tr("Tool"), tr("Time"), tr("Size"), tr("Outcome")});
    withFiguresAligned(table_->headerItem());
    table_->setRootIsDecorated(false);
    table_->setUniformRowHeights(true);
    table_->header()->setStretchLastSection(false);
    table_->header()->setDefaultSectionSize(fontMetrics().horizontalAdvance("30 Sep 00:00") + 12);
    table_->header()->setSectionResizeMode(ToolColumn, QHeaderView::Stretch);
    QVBoxLayout* layout = pageLayout(this);
    layout->addWidget(table_);
    layout->addWidget(empty_);
    display({});
}

/// Only new rows are added, so that the selection stays on its call.
void CallsPage::display(const std::deque<CallRecord>& calls)
{
    auto call = std::ranges::find_if(calls, [this](const CallRecord& shown) { return shown == newest_; });
    if (call == calls.end()) {
        table_->clear();
        call = calls.begin();
    } else {
        ++call;
    }
    for (; call != calls.end(); ++call)
        table_->insertTopLevelItem(0, rowFor(*call, fontMetrics().height() + 8));
    while (table_->topLevelItemCount() > std::ssize(calls))
        delete table_->takeTopLevelItem(table_->topLevelItemCount() - 1);
    newest_ = calls.empty() ? std::nullopt : std::optional(calls.back());
    table_->setVisible(!calls.empty());
    empty_->setVisible(calls.empty());
}

} // namespace bk::ui
