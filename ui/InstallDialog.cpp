#include "ui/InstallDialog.h"

#include "ui/Background.h"
#include "ui/Phrases.h"
#include "ui/StateIcon.h"

#include <QDialogButtonBox>
#include <QFontDatabase>
#include <QFormLayout>

namespace bk::ui {
namespace {

QString markedLines(const QString& mark, QString text)
{
    return mark + text.replace('\n', '\n' + mark);
}

} // namespace

InstallDialog::InstallDialog(const EntryModel& model, const clients::Client& client, const QString& name,
                             QWidget* parent)
    : InstallDialog(model, name, parent)
{
    preferredClient_ = client.id;
}

InstallDialog::InstallDialog(const EntryModel& model, const QString& name, QWidget* parent) : QDialog(parent)
{
    setWindowTitle(tr("Install in a client"));
    entries_->setObjectName("server");
    clients_->setObjectName("client");
    for (const EntryStatus& entry : model.status().entries)
        entries_->addItem(entry.name);
    entries_->setCurrentText(name);
    entries_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    file_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    change_->setReadOnly(true);
    change_->setTabChangesFocus(true);
    change_->setLineWrapMode(QPlainTextEdit::NoWrap);
    change_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    change_->setAccessibleName(tr("The change"));

    auto* buttons = new QDialogButtonBox;
    buttons->addButton(tr("&Close"), QDialogButtonBox::RejectRole);
    install_ = buttons->addButton(tr("&Install"), QDialogButtonBox::AcceptRole);

    auto* form = new QFormLayout;
    form->addRow(tr("&Server"), entries_);
    form->addRow(tr("C&lient"), clients_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 16, 16, 16);
    layout->addLayout(form);
    layout->addSpacing(6);
    layout->addWidget(intent_);
    layout->addWidget(file_);
    layout->addWidget(change_, 1);
    layout->addWidget(outcome_);
    layout->addWidget(buttons);
    install_->setDefault(true);
    install_->setEnabled(false);
    resize(fontMetrics().averageCharWidth() * 92, fontMetrics().height() * 26);

    connect(buttons, &QDialogButtonBox::accepted, this, &InstallDialog::install);
    connect(buttons, &QDialogButtonBox::rejected, this, &InstallDialog::reject);
    inBackground(this, clients::detectedClients, std::bind_front(&InstallDialog::offerClients, this));
}

void InstallDialog::offerClients(const std::vector<const clients::Client*>& detected)
{
    for (const clients::Client* client : detected)
        clients_->addItem(client->name, QString(client->id));
    for (const clients::Client& client : clients::clientTable()) {
        if (std::ranges::find(detected, &client) == detected.end())
            clients_->addItem(tr("%1 (not found)").arg(client.name), QString(client.id));
    }
    clients_->setMaxVisibleItems(clients_->count());
    clients_->setCurrentIndex(std::max(0, clients_->findData(preferredClient_)));
    connect(entries_, &QComboBox::currentIndexChanged, this, &InstallDialog::plan);
    connect(clients_, &QComboBox::currentIndexChanged, this, &InstallDialog::plan);
    plan();
}

const clients::Client& InstallDialog::client() const
{
    return *clients::findClient(clients_->currentData().toString()).value();
}

void InstallDialog::plan()
{
    install_->setEnabled(false);
    outcome_->display({});
    change_->clear();
    if (entries_->count() == 0)
        return intent_->setText(tr("There is nothing to install yet. Add a server first."));
    intent_->setText(tr("Reading this file…"));
    file_->setText(shortPath(client().configFile()));
    inBackground(
        this, [client = &client(), name = entries_->currentText()] { return clients::planInstall(*client, name); },
        [this, number = ++newestPlan_](const Result<clients::Change>& plan) {
            if (number == newestPlan_)
                showPlan(plan);
        });
}

void InstallDialog::showPlan(const Result<clients::Change>& plan)
{
    using Action = clients::Change::Action;
    install_->setEnabled(plan && plan->action != Action::None);
    if (!plan) {
        intent_->setText(tr("Nothing can be written to this file:"));
        change_->clear();
        showOutcome(plan.error(), State::Failed);
        return;
    }
    switch (plan->action) {
    case Action::None:
        intent_->setText(tr("The server is installed in this file:"));
        change_->setPlainText(plan->after);
        break;
    case Action::Add:
        intent_->setText(tr("Install adds these lines, and leaves the rest of the file as it is:"));
        change_->setPlainText(markedLines("+ ", plan->after));
        break;
    case Action::Update:
        intent_->setText(tr("Install replaces these lines, and leaves the rest of the file as it is:"));
        change_->setPlainText(markedLines("- ", plan->before) + '\n' + markedLines("+ ", plan->after));
        break;
    }
}

void InstallDialog::install()
{
    const auto allowChoosing = [this](bool allowed) {
        entries_->setEnabled(allowed);
        clients_->setEnabled(allowed);
    };
    allowChoosing(false);
    install_->setEnabled(false);
    inBackground(
        this, [client = &client(), name = entries_->currentText()] { return clients::install(*client, name); },
        [this, allowChoosing](const Result<clients::Change>& made) {
            allowChoosing(true);
            if (!made) {
                install_->setEnabled(true);
                return showOutcome(made.error(), State::Failed);
            }
            showPlan(clients::Change{.after = made->after});
            showOutcome(tr("Installed. %1").arg(client().afterEdit).trimmed(), State::Connected);
        });
}

void InstallDialog::showOutcome(const QString& text, State tone)
{
    outcome_->setTint(colourOf(tone));
    outcome_->display(text);
}

} // namespace bk::ui
