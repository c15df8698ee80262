// A list whose rows have a name over a line of detail, a switch and, optionally, a state's badge.
#pragma once

#include <QListView>

namespace bk::ui {

/// The switch is the row's check state.
class SwitchList : public QListView {
    Q_OBJECT
public:
    static constexpr int detailRole = Qt::AccessibleDescriptionRole;
    /// A State. A row without one has no badge.
    static constexpr int stateRole = Qt::UserRole;

    explicit SwitchList(QAbstractItemModel& model);

    static QRect switchIn(const QRect& row);
};

} // namespace bk::ui
