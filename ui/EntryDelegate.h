// Draws one row of the window's list: the state's badge, the name over its summary, and a switch.
#pragma once

#include "ui/EntryModel.h"

#include <QStyledItemDelegate>

namespace bk::ui {

class EntryDelegate : public QStyledItemDelegate {
public:
    EntryDelegate(const EntryModel& model, QObject* parent) : QStyledItemDelegate(parent), model_(model) {}

    static QRect switchIn(const QRect& row);

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

protected:
    bool editorEvent(QEvent* event, QAbstractItemModel* model, const QStyleOptionViewItem& option,
                     const QModelIndex& index) override;

private:
    const EntryModel& model_;
};

} // namespace bk::ui
