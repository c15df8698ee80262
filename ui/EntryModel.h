// The Supervisor's entries as a Qt model, and every change that the menu and the window can make to them.
// A change goes to the settings file; the rows follow when the Supervisor reports it.
#pragma once

#include "ipc/Observer.h"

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

    Result<> add(const Entry& entry);
    void setEnabled(const QString& name, bool enabled);
    void retry(const QString& name);
    void retryAll();

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;
    /// The check state is the entry's switch.
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;

signals:
    /// Follows the row signals of each new status.
    void changed();
    /// A switch or an order had no effect.
    void failed(const QString& error);
    void succeeded();

private:
    void follow();
    void dropRows(int first, int last);
    void order(const control::Order& order);

    Observer& observer_;
    const Clock& clock_;
    Status status_;
};

} // namespace bk::ui
