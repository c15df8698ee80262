#include "ui/ClientsPage.h"

#include "manage/clients/Install.h"
#include "ui/Background.h"
#include "ui/Look.h"

#include <QBoxLayout>

namespace bk::ui {
namespace {

struct ClientScan {
    std::vector<const clients::Client*> detected;
    std::vector<const clients::Client*> holding;
};

} // namespace

ClientsPage::ClientsPage(EntryModel& model) : model_(model)
{
    auto* page = new QWidget;
    QVBoxLayout* layout = pageLayout(page);
    layout->setSpacing(12);
    for (const clients::Client& client : clients::clientTable()) {
        const Row& row = rows_.emplace_back(Row{&client});
        auto* grid = new QGridLayout(row.widget);
        grid->setContentsMargins({});
        grid->setVerticalSpacing(0);
        grid->setColumnStretch(0, 1);
        grid->addWidget(strongLabel(client.name), 0, 0);
        grid->addWidget(row.words, 1, 0);
        grid->addWidget(row.button, 0, 1, 2, 1);
        layout->addWidget(row.widget);
        row.widget->hide();
        connect(row.button, &QPushButton::clicked, this, [this, index = rows_.size() - 1] { act(rows_[index]); });
    }
    auto* other = new QPushButton(tr("Install in another client…"));
    connect(other, &QPushButton::clicked, this, [this] { emit installRequested(nullptr); });
    layout->addWidget(empty_);
    layout->addWidget(other, 0, Qt::AlignLeft);
    layout->addStretch();
    empty_->hide();

    setAccessibleName(tr("Clients"));
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setWidgetResizable(true);
    setWidget(page);
    page->setAutoFillBackground(false);
    viewport()->setAutoFillBackground(false);
    connect(&model, &EntryModel::clientsChanged, this, &ClientsPage::scan);
}

void ClientsPage::display(const EntryStatus& entry)
{
    const bool isAnother = std::exchange(entry_, entry.name) != entry.name;
    if (isAnother) {
        for (Row& row : rows_)
            setState(row, InstallState::Unknown);
    }
    if (std::exchange(lostFrom_, entry.lostFrom) != entry.lostFrom || isAnother)
        scan();
}

void ClientsPage::showEvent(QShowEvent* /*event*/)
{
    scan();
}

/// One scan runs at a time, so that running down the list does not queue one for each entry.
void ClientsPage::scan()
{
    isStale_ = isScanning_;
    if (!isVisible() || std::exchange(isScanning_, true))
        return;
    inBackground(
        this, [name = entry_] { return ClientScan{clients::detectedClients(), clients::clientsHolding(name)}; },
        [this](const ClientScan& found) {
            isScanning_ = false;
            if (isStale_)
                return scan();
            for (Row& row : rows_) {
                setState(row, std::ranges::count(found.holding, row.client) > 0 ? InstallState::Installed
                              : lostFrom_.contains(row.client->id)              ? InstallState::Lost
                                                                                : InstallState::Absent);
                row.widget->setVisible(row.state != InstallState::Absent
                                       || std::ranges::count(found.detected, row.client) > 0);
            }
            empty_->setVisible(std::ranges::all_of(rows_, &QWidget::isHidden, &Row::widget));
        });
}

void ClientsPage::setState(Row& row, InstallState state)
{
    const auto say = [&row](const QString& words, const QString& action) {
        row.words->setText(words);
        row.button->setText(action);
        row.button->setAccessibleName(tr("%1: %2").arg(row.client->name, action));
    };
    row.state = state;
    row.button->setEnabled(state != InstallState::Unknown);
    switch (state) {
    case InstallState::Unknown: return say(tr("Checking…"), tr("Install…"));
    case InstallState::Absent: return say(tr("Not installed"), tr("Install…"));
    case InstallState::Installed: return say(tr("Installed"), tr("Uninstall"));
    case InstallState::Lost: return say(tr("Lost: its config was overwritten"), tr("Repair"));
    }
}

void ClientsPage::act(const Row& row)
{
    if (row.state == InstallState::Installed)
        model_.uninstall(entry_, *row.client);
    else if (row.state == InstallState::Lost)
        model_.repair(entry_, *row.client);
    else
        emit installRequested(row.client);
}

} // namespace bk::ui
