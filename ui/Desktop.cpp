#include "ui/Desktop.h"

#include "ui/AddDialog.h"
#include "ui/InstallDialog.h"
#include "ui/Placement.h"
#include "ui/StateIcon.h"

namespace bk::ui {
namespace {

QDialog* selfDeleting(QDialog* dialog)
{
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    return dialog;
}

} // namespace

Desktop::Desktop(Observer& observer) : model_(observer)
{
    connect(&model_, &EntryModel::changed, this, &Desktop::refreshIcon);
    connect(&model_, &EntryModel::failed, this, &Desktop::showProblem);
    connect(&menu_, &TrayMenu::addRequested, this, &Desktop::openAddDialog);
    connect(&menu_, &TrayMenu::installRequested, this, [this] { openInstallDialog({}); });
    connect(&menu_, &TrayMenu::windowRequested, this, &Desktop::openWindow);
    connect(&menu_, &TrayMenu::quitRequested, this, &Desktop::quitRequested);
    connect(&window_, &Window::addRequested, this, &Desktop::openAddDialog);
    connect(&window_, &Window::installRequested, this, &Desktop::openInstallDialog);
    connect(&window_, &Window::quitRequested, this, &Desktop::quitRequested);
    connect(&icon_, &QSystemTrayIcon::activated, this, [this](QSystemTrayIcon::ActivationReason reason) {
        if (reason == QSystemTrayIcon::Trigger)
            openWindow();
    });

    refreshIcon();
    icon_.setContextMenu(&menu_);
    // Qt docks the icon in a tray that appears later.
    icon_.show();
    if (!QSystemTrayIcon::isSystemTrayAvailable())
        openWindow();
}

void Desktop::openWindow()
{
    bringForward(window_);
}

void Desktop::showProblem(const QString& problem)
{
    window_.showProblem(problem);
    openWindow();
}

void Desktop::refreshIcon()
{
    const State worst = model_.status().worstState();
    if (std::exchange(iconState_, worst) != worst)
        icon_.setIcon(trayIcon(worst));
    icon_.setToolTip(tr("Bridgekeeper: %1").arg(model_.headline()));
}

void Desktop::openAddDialog()
{
    if (!addDialog_)
        addDialog_ = selfDeleting(new AddDialog(model_, &window_));
    bringForward(*addDialog_);
}

void Desktop::openInstallDialog(const QString& name)
{
    const auto client = clients::findClient("claude-desktop");
    if (!client) {
        showProblem(client.error());
        return;
    }
    delete installDialog_;
    installDialog_ = selfDeleting(new InstallDialog(model_, **client, name, &window_));
    bringForward(*installDialog_);
}

} // namespace bk::ui
