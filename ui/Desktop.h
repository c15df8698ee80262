// All that the user sees, wired together: the tray icon, its menu, the window and the dialogs.
#pragma once

#include "base/platform/Timer.h"
#include "ui/Alerts.h"
#include "ui/TrayMenu.h"
#include "ui/Window.h"

#include <QDialog>
#include <QPointer>
#include <QSystemTrayIcon>

#include <map>

namespace bk::ui {

class Desktop : public QObject {
    Q_OBJECT
public:
    /// Shows the icon, and the window too where there is no tray to hold the icon.
    explicit Desktop(Observer& observer);

    void openWindow();
    /// At the first launch, and only then, offers to import the clients' servers.
    void welcomeOnce();
    void showProblem(const QString& problem);

    TrayMenu& menu() { return menu_; }
    Window& window() { return window_; }
    const QSystemTrayIcon& icon() const { return icon_; }

signals:
    void quitRequested();

private:
    void refreshIcon();
    void notify();
    void openAddDialog();
    void openEditDialog(const QString& name);
    void openImportDialog();
    void openInstallDialog(const QString& name, const clients::Client* client);

    EntryModel model_;
    TrayMenu menu_{model_};
    Window window_{model_};
    QSystemTrayIcon icon_;
    std::optional<State> iconState_;
    Alerts alerts_;
    Timer alertTimer_{[this] { notify(); }};
    QString alertedEntry_;
    QPointer<QDialog> addDialog_;
    std::map<QString, QPointer<QDialog>> editDialogs_;
    QPointer<QDialog> importDialog_;
    QPointer<QDialog> installDialog_;
};

} // namespace bk::ui
