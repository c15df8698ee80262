#include "ui/TroubleBox.h"

#include "ui/Look.h"
#include "ui/StateIcon.h"

#include <QFontDatabase>

namespace bk::ui {

TroubleBox::TroubleBox()
{
    auto* words = new QVBoxLayout;
    words->setSpacing(4);
    for (QLabel* label : {cause_, remedy_, command_}) {
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
        words->addWidget(label);
    }
    command_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    buttons_->setSpacing(6);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 10, 12, 10);
    layout->setSpacing(12);
    layout->addLayout(words, 1);
    layout->addLayout(buttons_);
    hide();
}

QPushButton* TroubleBox::addButton(const QString& text)
{
    auto* button = new QPushButton(text);
    buttons_->addWidget(button);
    return button;
}

void TroubleBox::display(const QString& cause, const Remedy& remedy, State tone)
{
    cause_->setText(cause);
    remedy_->setText(remedy.advice);
    command_->setText(remedy.command);
    for (QLabel* label : {remedy_, command_})
        label->setVisible(!label->text().isEmpty());
    if (std::exchange(tone_, tone) != tone)
        update();
    setVisible(!cause.isEmpty());
}

void TroubleBox::paintEvent(QPaintEvent* /*event*/)
{
    paintTintedBox(*this, colourOf(tone_));
}

} // namespace bk::ui
