#include "ui/EntryModel.h"

#include "settings/Settings.h"

#include <QPointer>

#include <map>

namespace bk::ui {

bool canRetry(const EntryStatus& entry)
{
    const State state = entry.health.state;
    return state == State::Reconnecting || state == State::Overloaded || state == State::Failed;
}

EntryModel::EntryModel(Observer& observer, const Clock& clock)
    : observer_(observer), clock_(clock), status_(observer.status())
{
    connect(&observer, &Observer::statusChanged, this, &EntryModel::follow);
    connect(&observer, &Observer::detached, this, &EntryModel::follow);
}

QString EntryModel::headline() const
{
    if (!hasSupervisor())
        return tr("Not running");
    if (!status_.settingsError.isEmpty())
        return tr("The settings cannot be read");
    std::map<State, int, std::greater<>> worstFirst;
    for (const EntryStatus& entry : status_.entries)
        ++worstFirst[entry.health.state];
    QStringList parts;
    for (const auto& [state, count] : worstFirst)
        parts += tr("%1 %2").arg(count).arg(state == State::NeedsLogin ? tr("waiting for sign-in") : nameOf(state));
    return parts.isEmpty() ? tr("No servers yet") : parts.join(", ");
}

QString EntryModel::describe(const EntryStatus& entry) const
{
    return tr("%1 — %2").arg(entry.name, entry.summary(now()));
}

Result<> EntryModel::add(const Entry& entry)
{
    return updateSettings([&entry](Settings& settings) { return settings.add(entry); }).map([this] {
        order({control::Verb::Reload});
    });
}

void EntryModel::setEnabled(const QString& name, bool enabled)
{
    const auto saved = updateEntry(name, [enabled](Entry& entry) {
        entry.enabled = enabled;
        return Result<>();
    });
    if (saved)
        order({control::Verb::Reload});
    else
        emit failed(saved.error());
}

void EntryModel::retry(const QString& name)
{
    order({control::Verb::Retry, name});
}

void EntryModel::retryAll()
{
    for (const EntryStatus& entry : status_.entries) {
        if (canRetry(entry))
            retry(entry.name);
    }
}

int EntryModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(status_.entries.size());
}

QVariant EntryModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid())
        return {};
    const EntryStatus& entry = at(index.row());
    switch (role) {
    case Qt::DisplayRole: return entry.name;
    case Qt::AccessibleTextRole: return describe(entry);
    case Qt::CheckStateRole: return entry.enabled ? Qt::Checked : Qt::Unchecked;
    default: return {};
    }
}

Qt::ItemFlags EntryModel::flags(const QModelIndex& index) const
{
    return QAbstractListModel::flags(index).setFlag(Qt::ItemIsUserCheckable, index.isValid());
}

bool EntryModel::setData(const QModelIndex& index, const QVariant& value, int role)
{
    if (!index.isValid() || role != Qt::CheckStateRole)
        return false;
    setEnabled(at(index.row()).name, value.toInt() == Qt::Checked);
    return true;
}

/// Rows are matched by name and never reset, so that a view keeps its selection and scroll position.
void EntryModel::follow()
{
    const Status& next = observer_.status();
    std::vector<EntryStatus>& rows = status_.entries;
    for (int row = rowCount() - 1; row >= 0; --row) {
        if (std::ranges::find(next.entries, at(row).name, &EntryStatus::name) == next.entries.end())
            dropRows(row, row);
    }
    int row = 0;
    for (const EntryStatus& entry : next.entries) {
        if (row == rowCount() || at(row).name != entry.name) {
            beginInsertRows({}, row, row);
            rows.insert(rows.begin() + row, entry);
            endInsertRows();
        }
        ++row;
    }
    // Entries that moved up were inserted above, and their old rows have been pushed to the end.
    if (row < rowCount())
        dropRows(row, rowCount() - 1);
    status_ = next;
    if (!rows.empty())
        emit dataChanged(index(0), index(rowCount() - 1));
    emit changed();
}

void EntryModel::dropRows(int first, int last)
{
    beginRemoveRows({}, first, last);
    status_.entries.erase(status_.entries.begin() + first, status_.entries.begin() + last + 1);
    endRemoveRows();
}

void EntryModel::order(const control::Order& order)
{
    observer_.order(order, [self = QPointer(this)](const Result<>& result) {
        if (self && result)
            emit self->succeeded();
        else if (self)
            emit self->failed(result.error());
    });
}

} // namespace bk::ui
