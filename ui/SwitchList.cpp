#include "ui/SwitchList.h"

#include "ui/Look.h"
#include "ui/StateIcon.h"

#include <QMouseEvent>
#include <QPainter>
#include <QStyledItemDelegate>

namespace bk::ui {
namespace {

constexpr int rowPadding = 12;
constexpr int linePadding = 9;
constexpr int badgeSide = 20;
constexpr QSize switchSize{36, 20};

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

bool isOn(const QModelIndex& index)
{
    return index.data(Qt::CheckStateRole).toInt() == Qt::Checked;
}

class SwitchDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        QRect words = option.rect.adjusted(rowPadding, linePadding, -switchSize.width() - 2 * rowPadding, -linePadding);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        if (option.state.testFlag(QStyle::State_Selected))
            paintSelection(*painter, option);
        if (const QVariant state = index.data(SwitchList::stateRole); state.isValid()) {
            paintBadge(*painter, QStyle::alignedRect(Qt::LeftToRight, Qt::AlignVCenter, {badgeSide, badgeSide}, words),
                       state.value<State>());
            words.adjust(badgeSide + rowPadding, 0, 0, 0);
        }

        QFont font = option.font;
        painter->setFont(font);
        painter->setPen(faded(option.palette.text().color()));
        paintLine(*painter, words, Qt::AlignBottom, index.data(SwitchList::detailRole).toString());
        font.setBold(true);
        painter->setFont(font);
        painter->setPen(faded(option.palette.text().color(), isOn(index) ? 1.0F : 0.6F));
        paintLine(*painter, words, Qt::AlignTop, index.data().toString());
        painter->setOpacity(index.flags().testFlag(Qt::ItemIsUserCheckable) ? 1 : 0.35);
        paintSwitch(*painter, SwitchList::switchIn(option.rect), option.palette, isOn(index));
        painter->restore();
    }

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override
    {
        return {0, 2 * (option.fontMetrics.height() + linePadding + 1)};
    }

protected:
    bool editorEvent(QEvent* event, QAbstractItemModel* model, const QStyleOptionViewItem& option,
                     const QModelIndex& index) override
    {
        if (event->type() == QEvent::KeyPress)
            return QStyledItemDelegate::editorEvent(event, model, option, index);
        if (event->type() != QEvent::MouseButtonRelease)
            return false;
        const auto* click = static_cast<QMouseEvent*>(event);
        return click->button() == Qt::LeftButton
               && SwitchList::switchIn(option.rect).contains(click->position().toPoint())
               && model->setData(index, isOn(index) ? Qt::Unchecked : Qt::Checked, Qt::CheckStateRole);
    }
};

} // namespace

SwitchList::SwitchList(QAbstractItemModel& model)
{
    QListView::setModel(&model);
    setItemDelegate(new SwitchDelegate(this));
    setUniformItemSizes(true);
    setVerticalScrollMode(ScrollPerPixel);
}

QRect SwitchList::switchIn(const QRect& row)
{
    return QStyle::alignedRect(Qt::LeftToRight, Qt::AlignRight | Qt::AlignVCenter, switchSize,
                               row.adjusted(0, 0, -rowPadding, 0));
}

} // namespace bk::ui
