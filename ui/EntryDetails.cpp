#include "ui/EntryDetails.h"

#include "base/platform/Log.h"
#include "base/settings/Settings.h"
#include "transport/oauth/SharedSignIn.h"
#include "ui/Background.h"
#include "ui/CallsPage.h"
#include "ui/ClientsPage.h"
#include "ui/LogPage.h"
#include "ui/OverviewPage.h"
#include "ui/ToolsPage.h"

#include <QMessageBox>
#include <QShortcut>

namespace bk::ui {
namespace {

/// A longer error is cut here, and is whole in the log.
constexpr qsizetype maxShownErrorLength = 300;

std::vector<const clients::Client*> clientsThatLost(const EntryStatus& entry)
{
    std::vector<const clients::Client*> found;
    for (const QString& id : entry.lostFrom) {
        if (const auto client = clients::findClient(id))
            found.push_back(*client);
    }
    return found;
}

} // namespace

EntryDetails::EntryDetails(EntryModel& model)
    : model_(model), overview_(new OverviewPage), calls_(new CallsPage), tools_(new ToolsPage(model)),
      log_(new LogPage), clients_(new ClientsPage(model))
{
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(12);
    layout->addLayout(makeHeader());
    layout->addWidget(error_);
    layout->addWidget(loss_);
    layout->addWidget(tabs_, 1);
    makeRemedies();

    tabs_->setAccessibleName(tr("Details"));
    tabs_->addTab(overview_, tr("&Overview"));
    tabs_->addTab(calls_, tr("&Calls"));
    tabs_->addTab(tools_, tr("Tool&s"));
    tabs_->addTab(log_, tr("&Log"));
    tabs_->addTab(clients_, tr("Clie&nts"));
    new QShortcut(QKeySequence::Find, this, this, &EntryDetails::showLog);
    connect(&model, &EntryModel::activityChanged, this, &EntryDetails::showActivity);
    connect(&model, &EntryModel::succeeded, this, &EntryDetails::offerSignOut);
    connect(clients_, &ClientsPage::installRequested, this,
            [this](const clients::Client* client) { emit installRequested(entry_.name, client); });
}

void EntryDetails::display(const EntryStatus& entry)
{
    if (entry == entry_)
        return;
    const EntryStatus before = std::exchange(entry_, entry);
    if (before.name != entry.name || before.health.state != entry.health.state)
        offerSignOut();
    if (before.name != entry.name) {
        tools_->setEntry(entry.name);
        log_->setEntry(entry.name);
        if (isVisible())
            model_.followActivity(entry.name);
    }
    name_->setText(entry.name);
    target_->setText(entry.target);
    restart_->setEnabled(entry.health.state != State::Off);
    overview_->display(entry);
    clients_->display(entry);
    showError();
    showLoss();
}

void EntryDetails::showEvent(QShowEvent* /*event*/)
{
    model_.followActivity(entry_.name);
}

void EntryDetails::hideEvent(QHideEvent* /*event*/)
{
    model_.followActivity({});
}

QLayout* EntryDetails::makeHeader()
{
    target_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* edit = new QPushButton(tr("&Edit…"));
    auto* remove = new QPushButton(tr("Remo&ve…"));
    connect(edit, &QPushButton::clicked, this, [this] { emit editRequested(entry_.name); });
    connect(restart_, &QPushButton::clicked, this, [this] { model_.restart(entry_.name); });
    connect(signOut_, &QPushButton::clicked, this, [this] { model_.signOut(entry_.name); });
    connect(remove, &QPushButton::clicked, this, &EntryDetails::confirmRemoval);

    auto* words = new QVBoxLayout;
    words->setSpacing(2);
    words->addWidget(name_);
    words->addWidget(target_);
    auto* header = new QHBoxLayout;
    header->setSpacing(6);
    header->addLayout(words, 1);
    for (QPushButton* button : {signOut_, edit, restart_, remove})
        header->addWidget(button);
    signOut_->hide();
    return header;
}

void EntryDetails::makeRemedies()
{
    const auto offer = [this](Remedy::Step step, const QString& text, auto action) {
        connect(remedies_.emplace_back(step, error_->addButton(text)).second, &QPushButton::clicked, this, action);
    };
    offer(Remedy::Step::Login, tr("Sign &in"), [this] { model_.signIn(entry_.name); });
    offer(Remedy::Step::Set, tr("Edit server…"), [this] { emit editRequested(entry_.name); });
    offer(Remedy::Step::Restart, tr("Restart server"), [this] { model_.restart(entry_.name); });
    offer(Remedy::Step::RestartNow, tr("Restart now"), [this] { model_.restartNow(entry_.name); });
    offer(Remedy::Step::Logs, tr("Show log"), [this] { showLog(); });
    retry_ = error_->addButton(tr("&Retry now"));
    connect(retry_, &QPushButton::clicked, this, [this] { model_.retry(entry_.name); });
    connect(loss_->addButton(tr("Repair")), &QPushButton::clicked, this, [this] {
        for (const clients::Client* client : clientsThatLost(entry_))
            model_.repair(entry_.name, *client);
    });
    connect(loss_->addButton(tr("Leave it out")), &QPushButton::clicked, this, [this] {
        for (const clients::Client* client : clientsThatLost(entry_))
            model_.uninstall(entry_.name, *client);
    });
}

void EntryDetails::showError()
{
    const State state = entry_.health.state;
    const bool isTroubled = isTrouble(state);
    const QString error = log::excerpt(entry_.health.lastError, maxShownErrorLength);
    const Remedy remedy = isTroubled ? remedyFor(entry_) : Remedy();
    if (isTroubled)
        error_->display(error.isEmpty() ? nameOf(state) : error, remedy, state);
    else // An error that the entry has got over is history, and should not look like an alarm.
        error_->display(error.isEmpty() ? QString() : tr("Last error"), {error}, State::Off);
    for (const auto& [step, button] : remedies_)
        button->setVisible(step == remedy.step);
    retry_->setVisible(canRetry(entry_));
}

void EntryDetails::showLoss()
{
    QStringList names;
    for (const clients::Client* client : clientsThatLost(entry_))
        names += client->name;
    loss_->display(names.isEmpty() ? QString() : tr("Missing from %1").arg(QLocale().createSeparatedList(names)),
                   {tr("The config was overwritten without this server. Repair writes it back.")}, State::Reconnecting);
}

void EntryDetails::offerSignOut()
{
    inBackground(
        this, [name = entry_.name] { return loadEntry(name).transform(auth::hasTokens).value_or(false); },
        [this](bool isSignedIn) { signOut_->setVisible(isSignedIn); });
}

void EntryDetails::showActivity()
{
    const Activity& activity = model_.activity();
    overview_->display(activity);
    calls_->display(activity.calls);
    tools_->display(activity.tools);
}

void EntryDetails::showLog()
{
    tabs_->setCurrentWidget(log_);
    log_->setFocus();
}

void EntryDetails::confirmRemoval()
{
    auto* question = new QMessageBox(QMessageBox::Warning, tr("Remove server"), {}, QMessageBox::Cancel, this);
    question->setAttribute(Qt::WA_DeleteOnClose);
    question->setTextFormat(Qt::PlainText);
    question->setText(tr("Remove “%1”?").arg(entry_.name));
    question->setInformativeText(tr("This deletes its settings, log and sign-in, and uninstalls it from every client. "
                                    "A server that was imported goes back to its client."));
    question->setDefaultButton(QMessageBox::Cancel);
    connect(question->addButton(tr("&Remove"), QMessageBox::DestructiveRole), &QPushButton::clicked, this,
            [this, name = entry_.name] { model_.remove(name); });
    question->open();
}

} // namespace bk::ui
