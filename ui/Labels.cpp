#include "ui/Labels.h"

#include "ui/Look.h"
#include "ui/StateIcon.h"

#include <QGraphicsOpacityEffect>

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

QLabel* strongLabel(const QString& text)
{
    QLabel* label = plainLabel(text);
    QFont font = label->font();
    font.setBold(true);
    label->setFont(font);
    return label;
}

QLabel* headingLabel(const QString& text)
{
    QLabel* label = strongLabel(text);
    QFont font = label->font();
    font.setPointSizeF(font.pointSizeF() * 1.2);
    label->setFont(font);
    return label;
}

QLabel* hintLabel(const QString& text)
{
    QLabel* label = plainLabel(text);
    // No palette role is both faint and legible in every theme.
    auto* fading = new QGraphicsOpacityEffect(label);
    fading->setOpacity(hintOpacity);
    label->setGraphicsEffect(fading);
    return label;
}

QLabel* emptyLabel(const QString& text)
{
    QLabel* label = hintLabel(text);
    label->setAlignment(Qt::AlignCenter);
    return label;
}

QString plainToolTip(const QString& text)
{
    return "<p>" + text.toHtmlEscaped() + "</p>";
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
    paintTintedBox(*this, tint_);
    QLabel::paintEvent(event);
}

} // namespace bk::ui
