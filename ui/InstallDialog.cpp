#include "ui/InstallDialog.h"

#include "clients/Install.h"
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
    : QDialog(parent), client_(client)
{
    setWindowTitle(tr("Install in %1").arg(client.name));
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

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    install_ = buttons->addButton(tr("&Install"), QDialogButtonBox::AcceptRole);

    auto* form = new QFormLayout;
    form->addRow(tr("&Server"), entries_);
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
    resize(fontMetrics().averageCharWidth() * 92, fontMetrics().height() * 23);

    connect(buttons, &QDialogButtonBox::accepted, this, &InstallDialog::install);
    connect(buttons, &QDialogButtonBox::rejected, this, &InstallDialog::reject);
    connect(entries_, &QComboBox::currentIndexChanged, this, &InstallDialog::showPlan);
    showPlan();
}

void InstallDialog::showPlan()
{
    using Action = clients::Change::Action;
    const auto plan = clients::planInstall(client_, entries_->currentText());
    file_->setText(client_.configFile());
    install_->setEnabled(plan && plan->action != Action::None);
    outcome_->display({});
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
    const auto installed = clients::install(client_, entries_->currentText());
    showPlan();
    if (installed)
        showOutcome(tr("Installed. %1").arg(client_.afterEdit), State::Connected);
    else
        showOutcome(installed.error(), State::Failed);
}

void InstallDialog::showOutcome(const QString& text, State tone)
{
    outcome_->setTint(colourOf(tone));
    outcome_->display(text);
}

} // namespace bk::ui
