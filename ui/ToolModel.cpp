#include "ui/ToolModel.h"

#include "base/settings/ToolGlobs.h"
#include "ui/Labels.h"
#include "ui/SwitchList.h"

namespace bk::ui {

void ToolModel::display(const std::vector<ToolSummary>& tools, const QStringList& patterns)
{
    std::vector<Row> rows;
    rows.reserve(tools.size());
    for (const ToolSummary& tool : tools)
        rows.push_back({tool});
    for (const QString& pattern : patterns) {
        const ToolGlobs filter({pattern});
        for (Row& row : rows) {
            if (!filter.hides(row.tool.name))
                continue;
            row.isHidden = true;
            if (pattern.compare(row.tool.name, Qt::CaseInsensitive) != 0)
                row.widerPattern = pattern;
        }
    }
    if (rows.size() != rows_.size()) {
        beginResetModel();
        rows_ = std::move(rows);
        endResetModel();
    } else if (!rows.empty()) {
        rows_ = std::move(rows);
        emit dataChanged(index(0), index(rowCount() - 1));
    }
}

int ToolModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

QVariant ToolModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const Row& row = at(index);
    switch (role) {
    case Qt::DisplayRole: return row.tool.name.simplified();
    case SwitchList::detailRole: return detailOf(row);
    case Qt::ToolTipRole: return plainToolTip(detailOf(row));
    case Qt::CheckStateRole: return row.isHidden ? Qt::Unchecked : Qt::Checked;
    default: return {};
    }
}

Qt::ItemFlags ToolModel::flags(const QModelIndex& index) const
{
    return QAbstractListModel::flags(index).setFlag(Qt::ItemIsUserCheckable,
                                                    index.isValid() && at(index).widerPattern.isEmpty());
}

bool ToolModel::setData(const QModelIndex& index, const QVariant& value, int role)
{
    if (role != Qt::CheckStateRole || !flags(index).testFlag(Qt::ItemIsUserCheckable))
        return false;
    emit switched(at(index).tool.name, value.toInt() != Qt::Checked);
    return true;
}

QString ToolModel::detailOf(const Row& row)
{
    if (!row.widerPattern.isEmpty())
        return tr("Hidden by the pattern %1, which Edit can change").arg(row.widerPattern);
    const QString description = row.tool.description.isEmpty() ? tr("No description") : row.tool.description;
    return row.tool.isReadOnly ? tr("Read-only · %1").arg(description) : description;
}

} // namespace bk::ui
