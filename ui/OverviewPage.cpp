#include "ui/OverviewPage.h"

#include "ui/Look.h"

#include <QBoxLayout>

#include <array>

namespace bk::ui {
namespace {

struct Figure {
    const char* caption;
    QString (*value)(const EntryStatus&);
};

constexpr std::array figureTable{
    Figure{QT_TRANSLATE_NOOP("bk::ui::OverviewPage", "Clients"),
           [](const EntryStatus& entry) { return QString::number(entry.clients); }},
    Figure{QT_TRANSLATE_NOOP("bk::ui::OverviewPage", "Lines buffered"),
           [](const EntryStatus& entry) { return QString::number(entry.health.buffered); }},
    Figure{QT_TRANSLATE_NOOP("bk::ui::OverviewPage", "Lines dropped"),
           [](const EntryStatus& entry) { return QString::number(entry.health.dropped); }},
    Figure{QT_TRANSLATE_NOOP("bk::ui::OverviewPage", "Restarts"),
           [](const EntryStatus& entry) { return QString::number(entry.restarts); }},
};

} // namespace

OverviewPage::OverviewPage()
{
    auto* figures = new QGridLayout;
    figures->setVerticalSpacing(0);
    int column = 0;
    const auto addFigure = [&](QLabel* value, const QString& caption) {
        figures->addWidget(value, 0, column);
        figures->addWidget(hintLabel(caption), 1, column);
        figures->setColumnStretch(column++, 1);
    };
    for (const Figure& figure : figureTable)
        addFigure(values_.emplace_back(headingLabel()), tr(figure.caption));
    memory_->setFont(values_.front()->font());
    addFigure(memory_, tr("Memory"));
    callSummary_->setAlignment(Qt::AlignRight);
    auto* plotTitle = new QHBoxLayout;
    plotTitle->addWidget(strongLabel(tr("Call times")), 1);
    plotTitle->addWidget(callSummary_, 4);

    QVBoxLayout* layout = pageLayout(this);
    layout->addLayout(figures);
    layout->addSpacing(8);
    layout->addWidget(strongLabel(tr("States")));
    layout->addWidget(timeline_);
    layout->addSpacing(8);
    layout->addLayout(plotTitle);
    layout->addWidget(plot_, 1);
}

void OverviewPage::display(const EntryStatus& entry)
{
    for (size_t figure = 0; figure < figureTable.size(); ++figure)
        values_[figure]->setText(figureTable.at(figure).value(entry));
    memory_->follow(entry.processes);
}

void OverviewPage::display(const Activity& activity)
{
    timeline_->display(activity.timeline);
    plot_->display(activity.calls);
    callSummary_->setText(plot_->summary());
}

} // namespace bk::ui
