#include "ui/Desktop.h"

#include "base/platform/Files.h"
#include "base/platform/Log.h"
#include "base/platform/Paths.h"
#include "ui/AddDialog.h"
#include "ui/Background.h"
#include "ui/ImportDialog.h"
#include "ui/InstallDialog.h"
#include "ui/Placement.h"
#include "ui/StateIcon.h"

#include <QFile>

namespace bk::ui {
namespace {

QDialog* selfDeleting(QDialog* dialog)
{
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    return dialog;
}

/// Returns true only at the first launch in this home folder.
bool claimWelcome()
{
    const QString mark = paths::stateFolder() + "/welcomed";
    if (QFile::exists(mark))
        return false;
    if (const auto written = writePrivateFile(mark, {}); !written)
        qCWarning(lcBridge).noquote() << written.error();
    return true;
}

} // namespace

Desktop::Desktop(Observer& observer) : model_(observer)
{
    connect(&model_, &EntryModel::changed, this, &Desktop::refreshIcon);
    connect(&model_, &EntryModel::changed, this, &Desktop::notify);
    connect(&model_, &EntryModel::failed, this, &Desktop::showProblem);
    connect(&menu_, &TrayMenu::addRequested, this, &Desktop::openAddDialog);
    connect(&menu_, &TrayMenu::installRequested, this,
            [this](const clients::Client* client) { openInstallDialog({}, client); });
    connect(&menu_, &TrayMenu::importRequested, this, &Desktop::openImportDialog);
    connect(&menu_, &TrayMenu::signInRequested, this, [this](const QString& name) {
        // The window shows how it goes, and the page's address for a desktop with no browser.
        window_.select(name);
        openWindow();
        model_.signIn(name);
    });
    connect(&menu_, &TrayMenu::windowRequested, this, &Desktop::openWindow);
    connect(&menu_, &TrayMenu::quitRequested, this, &Desktop::quitRequested);
    connect(&window_, &Window::addRequested, this, &Desktop::openAddDialog);
    connect(&window_, &Window::installRequested, this, &Desktop::openInstallDialog);
    connect(&window_, &Window::editRequested, this, &Desktop::openEditDialog);
    connect(&window_, &Window::importRequested, this, &Desktop::openImportDialog);
    connect(&window_, &Window::quitRequested, this, &Desktop::quitRequested);
    connect(&icon_, &QSystemTrayIcon::activated, this, [this](QSystemTrayIcon::ActivationReason reason) {
        if (reason == QSystemTrayIcon::Trigger)
            openWindow();
    });
    connect(&icon_, &QSystemTrayIcon::messageClicked, this, [this] {
        window_.select(alertedEntry_);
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

void Desktop::welcomeOnce()
{
    inBackground(this, claimWelcome, [this](bool isFirst) {
        if (isFirst) {
            openWindow();
            openImportDialog();
        }
    });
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

void Desktop::notify()
{
    if (const std::optional<Alert> alert = alerts_.take(model_.status(), model_.now())) {
        alertedEntry_ = alert->entry;
        icon_.showMessage(alert->title, alert->body, QSystemTrayIcon::Warning);
    }
    if (const std::optional<Instant> next = alerts_.nextLook())
        alertTimer_.startIn(*next - model_.now());
}

void Desktop::openAddDialog()
{
    if (!addDialog_)
        addDialog_ = selfDeleting(new AddDialog(model_, &window_));
    bringForward(*addDialog_);
}

void Desktop::openEditDialog(const QString& name)
{
    QPointer<QDialog>& dialog = editDialogs_[name];
    if (!dialog)
        dialog = selfDeleting(new AddDialog(model_, name, &window_));
    bringForward(*dialog);
}

void Desktop::openImportDialog()
{
    if (!importDialog_) {
        auto* dialog = new ImportDialog(model_, &window_);
        connect(dialog, &ImportDialog::addRequested, this, &Desktop::openAddDialog);
        connect(dialog, &QDialog::finished, &model_, &EntryModel::clientsChanged);
        importDialog_ = selfDeleting(dialog);
    }
    bringForward(*importDialog_);
}

void Desktop::openInstallDialog(const QString& name, const clients::Client* client)
{
    delete installDialog_;
    installDialog_ = selfDeleting(client != nullptr ? new InstallDialog(model_, *client, name, &window_)
                                                    : new InstallDialog(model_, name, &window_));
    connect(installDialog_, &QDialog::finished, &model_, &EntryModel::clientsChanged);
    bringForward(*installDialog_);
}

} // namespace bk::ui
