#include "ui/ImportDialog.h"

#include "base/platform/Autostart.h"
#include "ui/Background.h"
#include "ui/Phrases.h"
#include "ui/RunSwitches.h"
#include "ui/StateIcon.h"

#include <QDialogButtonBox>

namespace bk::ui {
namespace {

using ImportAction = adoption::Row::Action;

qsizetype countTaken(const adoption::Plan& plan)
{
    return std::ranges::count_if(plan.rows, [](const adoption::Row& row) { return row.action != ImportAction::Skip; });
}

ServerRow* rowFor(const adoption::Row& server)
{
    const bool isSkipped = server.action == ImportAction::Skip;
    auto* row = new ServerRow(server.name,
                              isSkipped ? ImportDialog::tr("Left as it is: %1").arg(server.summary) : server.summary);
    if (isSkipped)
        row->exclude();
    else if (server.mayNeedSignIn)
        row->setNote(ImportDialog::tr("You may have to sign in to this server again."), State::NeedsLogin);
    return row;
}

} // namespace

ImportDialog::ImportDialog(EntryModel& model, QWidget* parent) : QDialog(parent), model_(model)
{
    setWindowTitle(tr("Import servers"));
    autostart_->setText(tr("&Start Bridgekeeper at login"));
    autostart_->setChecked(true);

    auto* buttons = new QDialogButtonBox;
    proceed_ = buttons->addButton(QString(), QDialogButtonBox::AcceptRole);
    cancel_ = buttons->addButton(tr("&Not now"), QDialogButtonBox::RejectRole);
    add_ = buttons->addButton(tr("&Add a server…"), QDialogButtonBox::ActionRole);
    searchAgain_ = buttons->addButton(tr("&Look again"), QDialogButtonBox::ActionRole);
    auto* footer = new QHBoxLayout;
    footer->addWidget(autostart_);
    footer->addWidget(buttons, 1);

    auto* icon = new QLabel;
    const int side = fontMetrics().height() * 3;
    icon->setPixmap(applicationIcon().pixmap(QSize(side, side), devicePixelRatio()));
    auto* words = new QVBoxLayout;
    words->setSpacing(4);
    words->addWidget(heading_);
    words->addWidget(explanation_);
    auto* header = new QHBoxLayout;
    header->addWidget(icon, 0, Qt::AlignTop);
    header->addLayout(words, 1);

    list_->setMinimumHeight(fontMetrics().height() * 8);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 16, 16, 16);
    layout->setSpacing(12);
    layout->addLayout(header);
    layout->addWidget(list_, 1);
    layout->addWidget(notice_);
    layout->addStretch();
    layout->addLayout(footer);
    proceed_->setDefault(true);

    connect(buttons, &QDialogButtonBox::accepted, this, &ImportDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &ImportDialog::reject);
    connect(searchAgain_, &QPushButton::clicked, this, &ImportDialog::search);
    connect(add_, &QPushButton::clicked, this, [this] {
        connect(this, &QDialog::accepted, this, &ImportDialog::addRequested, Qt::SingleShotConnection);
        accept();
    });
    search();
}

void ImportDialog::accept()
{
    if (stage_ == Stage::Finished)
        return QDialog::accept();
    const bool changesAutostart = autostart_->isChecked() != startsAtLogin_;
    const auto carryOut = [plans = chosenPlans(), changesAutostart, atLogin = autostart_->isChecked()] {
        Findings outcome;
        for (const adoption::Plan& plan : plans)
            outcome.plans.push_back({plan.client, adoption::applyImport(plan)});
        outcome.startsAtLogin =
            (changesAutostart ? autostart::setEnabled(atLogin) : Result<>()).transform([atLogin] { return atLogin; });
        return outcome;
    };
    enter(Stage::Importing);
    inBackground(this, carryOut, std::bind_front(&ImportDialog::showOutcome, this));
}

void ImportDialog::reject()
{
    if (stage_ != Stage::Importing)
        QDialog::reject();
}

void ImportDialog::search()
{
    heading_->setText(tr("Looking for your MCP servers…"));
    explanation_->setText(tr("Nothing is changed until you say so."));
    enter(Stage::Searching);
    const auto find = [] {
        Findings findings{.startsAtLogin = autostart::isEnabled()};
        for (const clients::Client* client : clients::detectedClients())
            findings.plans.push_back({client, adoption::planImport(*client)});
        return findings;
    };
    inBackground(this, find, std::bind_front(&ImportDialog::showPlans, this));
}

void ImportDialog::showPlans(const Findings& findings)
{
    plans_ = findings.plans;
    startsAtLogin_ = findings.startsAtLogin.value_or(false);
    listPlans();
    if (chosenPlans().empty())
        return showNothingFound();
    heading_->setText(tr("Keep your MCP servers connected"));
    explanation_->setText(tr("Your clients will reach the chosen servers through Bridgekeeper, under the same names. "
                             "Each config is backed up first, and “bridgekeeper eject” gives everything back."));
    enter(Stage::Choosing);
}

void ImportDialog::showNothingFound()
{
    QStringList names;
    if (plans_.empty()) {
        for (const clients::Client& client : clients::clientTable())
            names += client.name;
        heading_->setText(tr("No MCP client found"));
        explanation_->setText(
            tr("Bridgekeeper looked for %1. You can add a server now, and install it in a client later.")
                .arg(QLocale().createSeparatedList(names)));
    } else {
        for (const ClientPlan& found : plans_)
            names += found.client->name;
        heading_->setText(tr("No servers to import"));
        explanation_->setText(
            tr("Bridgekeeper found nothing new to take over from %1. Add a server, then install it there.")
                .arg(QLocale().createSeparatedList(names)));
    }
    enter(Stage::Empty);
}

void ImportDialog::listPlans()
{
    rows_.clear();
    list_->clear();
    bool isEmpty = true;
    for (const auto& [client, plan] : plans_) {
        if (plan && plan->rows.empty())
            continue;
        isEmpty = false;
        list_->addHeading(client->name, shortPath(client->configFile()));
        if (!plan) {
            auto* problem = new Notice;
            list_->add(problem);
            problem->display(plan.error());
            continue;
        }
        for (const adoption::Row& server : plan->rows) {
            list_->add(rows_.emplace_back(rowFor(server)));
            if (stage_ == Stage::Searching && server.action != ImportAction::Skip && server.entry.kind() == Kind::Local)
                rows_.back()->addDetail(new RunSwitches(server.entry.options, server.canBeShared()));
            connect(rows_.back(), &ServerRow::choiceChanged, this, &ImportDialog::refreshButton);
        }
    }
    list_->setVisible(!isEmpty);
}

std::vector<adoption::Plan> ImportDialog::chosenPlans() const
{
    std::vector<adoption::Plan> chosen;
    auto row = rows_.begin();
    for (const auto& [client, plan] : plans_) {
        if (!plan)
            continue;
        adoption::Plan part{client};
        for (const adoption::Row& server : plan->rows) {
            const ServerRow* shown = *row++;
            if (!shown->isChosen())
                continue;
            part.rows.push_back(server);
            if (const auto* switches = shown->findChild<RunSwitches*>())
                switches->applyTo(part.rows.back().entry.options);
        }
        if (!part.rows.empty())
            chosen.push_back(std::move(part));
    }
    return chosen;
}

void ImportDialog::showOutcome(const Findings& outcome)
{
    if (outcome.plans.empty() && outcome.startsAtLogin)
        return QDialog::accept();
    model_.announceSettings();
    plans_ = outcome.plans;
    listPlans();
    for (ServerRow* row : rows_)
        row->freeze();

    qsizetype imported = 0;
    bool isComplete = outcome.startsAtLogin.has_value();
    QStringList messages;
    for (const auto& [client, plan] : plans_) {
        const qsizetype taken = plan.transform(countTaken).value_or(0);
        imported += taken;
        isComplete = isComplete && plan && taken == std::ssize(plan->rows);
        if (taken > 0)
            messages += client->afterEdit;
    }
    if (!outcome.startsAtLogin)
        messages += tr("Start at login could not be changed: %1").arg(outcome.startsAtLogin.error());
    messages.removeAll(QString());

    heading_->setText(imported == 1 ? tr("One server imported") : tr("%1 servers imported").arg(imported));
    explanation_->setText(isComplete
                              ? tr("Bridgekeeper now keeps them connected, and its icon shows how they are doing.")
                              : tr("Not everything could be done. The reasons are below."));
    notice_->setTint(colourOf(outcome.startsAtLogin ? State::Starting : State::Failed));
    notice_->display(messages.join('\n'));
    enter(Stage::Finished);
}

void ImportDialog::enter(Stage stage)
{
    stage_ = stage;
    const bool isBusy = stage == Stage::Searching || stage == Stage::Importing;
    list_->setEnabled(!isBusy);
    autostart_->setEnabled(!isBusy);
    for (QPushButton* button : {proceed_, add_, searchAgain_})
        button->setEnabled(!isBusy);
    cancel_->setEnabled(stage != Stage::Importing);
    if (stage == Stage::Importing)
        return;
    autostart_->setVisible(stage != Stage::Finished);
    cancel_->setVisible(stage == Stage::Searching || stage == Stage::Choosing);
    add_->setVisible(stage == Stage::Empty);
    searchAgain_->setVisible(stage == Stage::Empty);
    refreshButton();
    proceed_->setAccessibleDescription(heading_->text() + '\n' + notice_->text());
    proceed_->setFocus();
    layout()->activate();
    const int wide = isVisible() ? width() : fontMetrics().averageCharWidth() * 106;
    resize(wide, list_->isHidden() ? heightForWidth(wide) : std::max(height(), fontMetrics().height() * 36));
}

void ImportDialog::refreshButton()
{
    const auto chosen = stage_ == Stage::Choosing ? std::ranges::count_if(rows_, &ServerRow::isChosen) : 0;
    if (chosen == 0)
        proceed_->setText(tr("&Done"));
    else
        proceed_->setText(chosen == 1 ? tr("&Import one server") : tr("&Import %1 servers").arg(chosen));
}

} // namespace bk::ui
