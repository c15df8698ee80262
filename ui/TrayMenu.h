// The tray icon's menu: a switch and a live summary for each entry, then the actions.
#pragma once

#include "ui/Countdown.h"

#include <QMenu>

namespace bk::ui {

/// Adds the switch "Start at login", which is read afresh whenever the menu opens.
void addAutostartAction(QMenu& menu, EntryModel& model);

class TrayMenu : public QMenu {
    Q_OBJECT
public:
    explicit TrayMenu(EntryModel& model);

    const Countdown& countdown() const { return countdown_; }

signals:
    void addRequested();
    void importRequested();
    /// A null client leaves the choice to the user.
    void installRequested(const bk::clients::Client* client);
    void signInRequested(const QString& name);
    void windowRequested();
    void quitRequested();

protected:
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void refresh();
    QString escaped(QString text);
    void appendRow();
    void arrangeRows();
    void offerSignIns();
    void findClients();

    EntryModel& model_;
    Countdown countdown_;
    QAction* headline_ = nullptr;
    std::vector<std::unique_ptr<QAction>> rows_;
    /// The rows that stand in this menu itself, and the submenus of a long list.
    QList<QAction*> direct_;
    std::vector<std::unique_ptr<QMenu>> pages_;
    QStringList pagedNames_;
    QAction* endOfRows_ = nullptr;
    QStringList awaitingSignIn_;
    std::vector<std::unique_ptr<QAction>> signIns_;
    QAction* retry_ = nullptr;
    QAction* pause_ = nullptr;
    QMenu* install_ = nullptr;
};

} // namespace bk::ui
