#include "ui/EntryDetails.h"

#include "ui/EntryModel.h"
#include "ui/StateIcon.h"

#include <QFormLayout>

namespace bk::ui {

EntryDetails::EntryDetails()
{
    target_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    error_->setObjectName("lastError");

    auto* figures = new QFormLayout;
    figures->setHorizontalSpacing(24);
    const auto addFigure = [figures](const QString& caption, QLabel* value) {
        QLabel* label = hintLabel(caption);
        label->setWordWrap(false);
        label->setMinimumWidth(0);
        figures->addRow(label, value);
    };
    addFigure(tr("Clients attached"), clients_);
    addFigure(tr("Lines buffered"), buffered_);
    addFigure(tr("Lines dropped"), dropped_);
    addFigure(tr("Restarts"), restarts_);

    auto* install = new QPushButton(tr("&Install in Claude Desktop…"));
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(install);
    buttons->addWidget(retry_);
    buttons->addStretch();
    connect(retry_, &QPushButton::clicked, this, [this] { emit retryRequested(name_->text()); });
    connect(install, &QPushButton::clicked, this, [this] { emit installRequested(name_->text()); });

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 4, 0, 0);
    layout->addWidget(name_);
    layout->addWidget(target_);
    layout->addSpacing(10);
    layout->addLayout(figures);
    layout->addSpacing(10);
    layout->addWidget(errorCaption_);
    layout->addWidget(error_);
    layout->addStretch(1);
    layout->addLayout(buttons);
}

void EntryDetails::display(const EntryStatus& entry)
{
    name_->setText(entry.name);
    target_->setText(entry.target);
    clients_->setNum(entry.clients);
    buffered_->setNum(entry.health.buffered);
    dropped_->setText(QString::number(entry.health.dropped));
    restarts_->setNum(entry.restarts);
    errorCaption_->setVisible(!entry.health.lastError.isEmpty());
    error_->display(entry.health.lastError);
    // An error that the entry has got over is history, and should not look like an alarm.
    error_->setTint(colourOf(entry.health.state > State::Starting ? entry.health.state : State::Off));
    retry_->setVisible(canRetry(entry));
}

} // namespace bk::ui
