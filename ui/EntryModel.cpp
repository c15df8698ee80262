#include "ui/EntryModel.h"

#include "base/platform/Autostart.h"
#include "base/settings/Settings.h"
#include "manage/adoption/Remove.h"
#include "manage/clients/Install.h"
#include "manage/clients/Installations.h"
#include "transport/oauth/SharedSignIn.h"
#include "transport/oauth/SignIn.h"
#include "ui/Background.h"
#include "ui/Labels.h"
#include "ui/Phrases.h"
#include "ui/SwitchList.h"

#include <map>

namespace bk::ui {
namespace {

Result<> outcomeOf(const adoption::Removed& removed)
{
    if (!removed.uninstalled)
        return fail((QStringList(removed.uninstalled.error()) + removed.restoration.errors).join('\n'));
    const QStringList& errors = removed.uninstalled->errors;
    return errors.isEmpty() ? Result<>() : fail("a client may still list the entry: " + errors.join('\n'));
}

Result<> repairIn(const QString& name, const clients::Client& client)
{
    for (const clients::Installation& lost : clients::lostInstallations()) {
        if (lost.entry != name || lost.client != &client)
            continue;
        if (const auto repaired = clients::repair(lost); !repaired)
            return repaired;
    }
    return {};
}

} // namespace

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
    connect(&observer, &Observer::activityChanged, this, &EntryModel::activityChanged);
}

QString EntryModel::headline() const
{
    if (!hasSupervisor())
        return tr("Not running");
    if (!status_.settingsError.isEmpty())
        return tr("The settings cannot be read");
    if (status_.paused)
        return tr("All servers are paused");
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
    return tr("%1 — %2").arg(entry.name, summaryOf(entry));
}

QString EntryModel::summaryOf(const EntryStatus& entry) const
{
    const QString summary = status_.paused && entry.enabled ? tr("paused") : entry.summary(now());
    return entry.lostFrom.isEmpty() ? summary : tr("%1, missing from a client").arg(summary);
}

void EntryModel::followActivity(const QString& name)
{
    if (name == activity().entry)
        return;
    observer_.follow(name);
    if (!name.isEmpty())
        emit activityChanged();
}

void EntryModel::announceSettings(const QString& advice)
{
    order({control::Verb::Reload}, advice);
}

void EntryModel::setEnabled(const QString& name, bool enabled)
{
    save([=] { return saveEnabled(name, enabled); });
}

void EntryModel::setPaused(bool paused)
{
    save([=] { return savePaused(paused); });
}

void EntryModel::setToolHidden(const QString& name, const QString& tool, bool hidden)
{
    save([=] {
        return updateEntry(name, [&](Entry& entry) {
            QStringList& patterns = entry.options.ignoredTools;
            patterns.removeIf([&](const QString& pattern) { return pattern.compare(tool, Qt::CaseInsensitive) == 0; });
            if (hidden)
                patterns += tool;
            return Result<>();
        });
    });
}

void EntryModel::setStartsAtLogin(bool starts)
{
    save([=] { return autostart::setEnabled(starts); });
}

void EntryModel::remove(const QString& name)
{
    inBackground(
        this, [name] { return adoption::removeEntry(name); },
        [this](const adoption::Removed& removed) {
            if (const Result<> outcome = outcomeOf(removed))
                announceSettings();
            else
                emit failed(outcome.error());
            if (!removed.entry)
                return;
            auth::signOutIfUnused(*removed.entry, this, [this](const Result<>& erased) {
                if (!erased)
                    emit failed(erased.error());
            });
        });
    emit clientsChanged();
}

void EntryModel::uninstall(const QString& name, const clients::Client& client)
{
    saveClients([name, &client] { return clients::uninstall(client, name).transform([](bool /*wasThere*/) {}); },
                tr("Uninstalled “%1” from %2. %3").arg(name, client.name, client.afterEdit).trimmed());
}

void EntryModel::repair(const QString& name, const clients::Client& client)
{
    saveClients([name, &client] { return repairIn(name, client); },
                tr("“%1” is back in %2. %3").arg(name, client.name, client.afterEdit).trimmed());
}

void EntryModel::restart(const QString& name)
{
    order({control::Verb::Restart, name});
}

void EntryModel::restartNow(const QString& name)
{
    order({.verb = control::Verb::Restart, .entry = name, .isImmediate = true});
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

void EntryModel::signIn(const QString& name)
{
    withEntry(name, [this](const Entry& entry) {
        auth::signIn(
            entry, this, [this](const QUrl& page) { emit succeeded(signInAdvice(page)); },
            [this, entry](const Result<>& outcome) { concludeSignIn(entry, outcome, tr("Signed in to “%1”.")); });
    });
}

void EntryModel::signOut(const QString& name)
{
    withEntry(name, [this](const Entry& entry) {
        auth::signOut(entry, this, [this, entry](const Result<bool>& outcome) {
            concludeSignIn(entry, outcome.transform([](bool /*hadTokens*/) {}), tr("Signed out of “%1”."));
        });
    });
}

void EntryModel::withEntry(const QString& name, const std::function<void(const Entry&)>& use)
{
    inBackground(
        this, [name] { return loadEntry(name); },
        [this, use](const Result<Entry>& entry) { entry ? use(*entry) : emit failed(entry.error()); });
}

void EntryModel::concludeSignIn(const Entry& entry, const Result<>& outcome, const QString& advice)
{
    if (!outcome) {
        emit failed(outcome.error());
        return;
    }
    for (const QString& name : auth::entriesSharingSignIn(entry))
        order({control::Verb::Retry, name}, advice.arg(entry.name));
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
    case Qt::ToolTipRole: return plainToolTip(describe(entry));
    case SwitchList::detailRole: return summaryOf(entry);
    case SwitchList::stateRole: return QVariant::fromValue(entry.health.state);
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
        if (next.find(at(row).name) == nullptr)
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

void EntryModel::save(std::function<Result<>()> change, const QString& advice)
{
    inBackground(this, std::move(change), [this, advice](const Result<>& saved) {
        if (saved)
            announceSettings(advice);
        else
            emit failed(saved.error());
    });
}

void EntryModel::saveClients(std::function<Result<>()> change, const QString& advice)
{
    save(std::move(change), advice);
    // Whoever reads the configs now queues behind the change.
    emit clientsChanged();
}

void EntryModel::order(const control::Order& order, const QString& advice)
{
    observer_.order(order, [self = QPointer(this), advice](const Result<>& result) {
        if (self && result)
            emit self->succeeded(advice);
        else if (self)
            emit self->failed(result.error());
    });
}

} // namespace bk::ui
