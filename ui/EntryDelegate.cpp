#include "ui/EntryDelegate.h"

#include "ui/StateIcon.h"

#include <QMouseEvent>
#include <QPainter>

namespace bk::ui {
namespace {

constexpr int rowPadding = 12;
constexpr int badgeSide = 20;
constexpr QSize switchSize{36, 20};

QColor faded(QColor colour, float opacity)
{
    colour.setAlphaF(opacity);
    return colour;
}

/// A tint, because the badges' colours would be lost on a solid highlight.
void paintSelection(QPainter& painter, const QStyleOptionViewItem& option)
{
    const QColor accent = option.palette.color(QPalette::Active, QPalette::Highlight);
    painter.setPen(option.state.testFlag(QStyle::State_HasFocus) ? QPen(accent) : QPen(Qt::NoPen));
    painter.setBrush(faded(accent, 0.16F));
    painter.drawRoundedRect(QRectF(option.rect).adjusted(3.5, 3.5, -3.5, -3.5), 4, 4);
}

void paintSwitch(QPainter& painter, const QRectF& track, const QPalette& palette, bool on)
{
    const qreal radius = track.height() / 2;
    painter.setPen(Qt::NoPen);
    painter.setBrush(on ? palette.color(QPalette::Active, QPalette::Highlight) : faded(palette.text().color(), 0.3F));
    painter.drawRoundedRect(track, radius, radius);
    painter.setBrush(Qt::white);
    const QPointF knob(on ? track.right() - radius : track.left() + radius, track.center().y());
    painter.drawEllipse(knob, radius - 3, radius - 3);
}

void paintLine(QPainter& painter, const QRect& area, Qt::Alignment alignment, const QString& text)
{
    painter.drawText(area, alignment.toInt(), painter.fontMetrics().elidedText(text, Qt::ElideRight, area.width()));
}

} // namespace

QRect EntryDelegate::switchIn(const QRect& row)
{
    return QStyle::alignedRect(Qt::LeftToRight, Qt::AlignRight | Qt::AlignVCenter, switchSize,
                               row.adjusted(0, 0, -rowPadding, 0));
}

void EntryDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    const EntryStatus& entry = model_.at(index.row());
    const QRect inner = option.rect.adjusted(rowPadding, rowPadding - 1, -rowPadding, 1 - rowPadding);
    const QRect words = inner.adjusted(badgeSide + rowPadding, 0, -switchSize.width() - rowPadding, 0);
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    if (option.state.testFlag(QStyle::State_Selected))
        paintSelection(*painter, option);
    paintBadge(*painter, QStyle::alignedRect(Qt::LeftToRight, Qt::AlignVCenter, {badgeSide, badgeSide}, inner),
               entry.health.state);
    paintSwitch(*painter, switchIn(option.rect), option.palette, entry.enabled);

    QFont font = option.font;
    painter->setFont(font);
    painter->setPen(faded(option.palette.text().color(), 0.7F));
    paintLine(*painter, words, Qt::AlignBottom, entry.summary(model_.now()));
    font.setBold(true);
    painter->setFont(font);
    painter->setPen(faded(option.palette.text().color(), entry.enabled ? 1.0F : 0.6F));
    paintLine(*painter, words, Qt::AlignTop, entry.name);
    painter->restore();
}

QSize EntryDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const
{
    return {0, 2 * (option.fontMetrics.height() + rowPadding)};
}

bool EntryDelegate::editorEvent(QEvent* event, QAbstractItemModel* model, const QStyleOptionViewItem& option,
                                const QModelIndex& index)
{
    if (event->type() == QEvent::KeyPress)
        return QStyledItemDelegate::editorEvent(event, model, option, index);
    if (event->type() != QEvent::MouseButtonRelease)
        return false;
    const auto* click = static_cast<QMouseEvent*>(event);
    return click->button() == Qt::LeftButton && switchIn(option.rect).contains(click->position().toPoint())
           && model->setData(index, model_.at(index.row()).enabled ? Qt::Unchecked : Qt::Checked, Qt::CheckStateRole);
}

} // namespace bk::ui
