#include "ui/Labels.h"

#include "ui/StateIcon.h"

#include <QGraphicsOpacityEffect>
#include <QPainter>

namespace bk::ui {
namespace {

QLabel* madePlain(QLabel* label)
{
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setMinimumWidth(1);
    return label;
}

} // namespace

QLabel* plainLabel(const QString& text)
{
    QLabel* label = madePlain(new QLabel);
    label->setText(text);
    return label;
}

QLabel* headingLabel(const QString& text)
{
    QLabel* label = plainLabel(text);
    QFont font = label->font();
    font.setBold(true);
    font.setPointSizeF(font.pointSizeF() * 1.2);
    label->setFont(font);
    return label;
}

QLabel* hintLabel(const QString& text)
{
    QLabel* label = plainLabel(text);
    // No palette role is both faint and legible in every theme.
    auto* fading = new QGraphicsOpacityEffect(label);
    fading->setOpacity(0.68);
    label->setGraphicsEffect(fading);
    return label;
}

Notice::Notice() : tint_(colourOf(State::Failed))
{
    madePlain(this);
    setTextInteractionFlags(Qt::TextSelectableByMouse);
    setContentsMargins(12, 9, 12, 9);
    hide();
}

void Notice::display(const QString& text)
{
    setText(text);
    setVisible(!text.isEmpty());
}

void Notice::setTint(QColor tint)
{
    tint_ = tint;
    update();
}

void Notice::paintEvent(QPaintEvent* event)
{
    QColor fill = tint_;
    fill.setAlphaF(0.14F);
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(tint_);
    painter.setBrush(fill);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
    painter.end();
    QLabel::paintEvent(event);
}

} // namespace bk::ui
