// An entry's tools as a Qt model, each with a switch that is off while an --ignore-tool pattern hides it.
#pragma once

#include "base/ipc/Activity.h"

#include <QAbstractListModel>

namespace bk::ui {

class ToolModel : public QAbstractListModel {
    Q_OBJECT
public:
    void display(const std::vector<ToolSummary>& tools, const QStringList& patterns);

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

signals:
    void switched(const QString& tool, bool hidden);

private:
    struct Row {
        ToolSummary tool;
        bool isHidden = false;
        /// A pattern that hides more than this tool, and so is not for its switch to remove.
        QString widerPattern;
    };

    static QString detailOf(const Row& row);
    const Row& at(const QModelIndex& index) const { return rows_.at(static_cast<size_t>(index.row())); }

    std::vector<Row> rows_;
};

} // namespace bk::ui
