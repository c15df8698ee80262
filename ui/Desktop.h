// All that the user sees, wired together: the tray icon, its menu, the window and the dialogs.
#pragma once

#include "ui/TrayMenu.h"
#include "ui/Window.h"

#include <QDialog>
#include <QPointer>
#include <QSystemTrayIcon>

namespace bk::ui {

class Desktop : public QObject {
    Q_OBJECT
public:
    /// Shows the icon, and the window too where there is no tray to hold the icon.
    explicit Desktop(Observer& observer);

    void openWindow();
    void showProblem(const QString& problem);

    TrayMenu& menu() { return menu_; }
    Window& window() { return window_; }
    const QSystemTrayIcon& icon() const { return icon_; }

signals:
    void quitRequested();

private:
    void refreshIcon();
    void openAddDialog();
    void openInstallDialog(const QString& name);

    EntryModel model_;
    TrayMenu menu_{model_};
    Window window_{model_};
    QSystemTrayIcon icon_;
    std::optional<State> iconState_;
    QPointer<QDialog> addDialog_;
    QPointer<QDialog> installDialog_;
};

} // namespace bk::ui
