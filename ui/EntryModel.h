// The Supervisor's entries as a Qt model, and every change that the menu and the window can make to them.
// A change goes to its file off the UI thread; the rows follow when the Supervisor reports it.
#pragma once

#include "base/ipc/Observer.h"
#include "manage/clients/Client.h"

#include <QAbstractListModel>

namespace bk::ui {

/// Whether skipping the wait could help.
bool canRetry(const EntryStatus& entry);

class EntryModel : public QAbstractListModel {
    Q_OBJECT
public:
    explicit EntryModel(Observer& observer, const Clock& clock = systemClock());

    const Status& status() const { return status_; }
    const EntryStatus& at(int row) const { return status_.entries.at(static_cast<size_t>(row)); }
    bool hasSupervisor() const { return status_.supervisorPid != 0; }
    Instant now() const { return clock_.now(); }
    /// As in "1 reconnecting, 2 connected". It holds no names, because some panels read a tooltip as markup.
    QString headline() const;
    /// As in "docs — reconnecting, retry in 12 s (attempt 3), 4 buffered".
    QString describe(const EntryStatus& entry) const;

    /// An empty name follows nothing.
    void followActivity(const QString& name);
    const Activity& activity() const { return observer_.activity(); }

    /// Has the Supervisor follow settings that have been saved.
    void announceSettings(const QString& advice = {});
    void setEnabled(const QString& name, bool enabled);
    void setPaused(bool paused);
    void setToolHidden(const QString& name, const QString& tool, bool hidden);
    void setStartsAtLogin(bool starts);
    void remove(const QString& name);
    void uninstall(const QString& name, const clients::Client& client);
    /// Writes back an entry that the client's config has lost.
    void repair(const QString& name, const clients::Client& client);
    /// Waits for the calls in flight.
    void restart(const QString& name);
    void restartNow(const QString& name);
    void retry(const QString& name);
    void retryAll();
    /// Opens the browser. The page's address comes as advice, in case none opens.
    void signIn(const QString& name);
    void signOut(const QString& name);

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    /// The check state is the entry's switch.
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

signals:
    /// Follows the row signals of each new status.
    void changed();
    void activityChanged();
    /// A client's config may have been edited.
    void clientsChanged();
    /// A switch or an order had no effect.
    void failed(const QString& error);
    /// `advice` says what is left for the user to do, and is mostly empty.
    void succeeded(const QString& advice);

private:
    QString summaryOf(const EntryStatus& entry) const;
    void follow();
    /// Reads the entry in the background, and reports a failure to do so.
    void withEntry(const QString& name, const std::function<void(const Entry&)>& use);
    /// Has every entry that shares the sign-in follow it.
    void concludeSignIn(const Entry& entry, const Result<>& outcome, const QString& advice);
    void dropRows(int first, int last);
    /// Runs `change` in the background, and then has the Supervisor follow.
    void save(std::function<Result<>()> change, const QString& advice = {});
    void saveClients(std::function<Result<>()> change, const QString& advice = {});
    void order(const control::Order& order, const QString& advice = {});

    Observer& observer_;
    const Clock& clock_;
    Status status_;
};

} // namespace bk::ui
