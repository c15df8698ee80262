#include "ui/ToolsPage.h"

#include "base/platform/Paths.h"
#include "base/settings/Settings.h"
#include "ui/Background.h"
#include "ui/Look.h"

#include <QBoxLayout>
#include <QFileInfo>

namespace bk::ui {

ToolsPage::ToolsPage(EntryModel& model)
{
    list_->setAccessibleName(tr("Tools"));
    list_->setAccessibleDescription(tr("Space hides or shows the selected tool"));
    connect(&rows_, &ToolModel::switched, this,
            [this, &model](const QString& tool, bool hidden) { model.setToolHidden(entry_, tool, hidden); });
    connect(load_, &QPushButton::clicked, this, &ToolsPage::load);

    auto* centre = new QVBoxLayout(emptyPage_);
    centre->setSpacing(12);
    centre->addStretch();
    centre->addWidget(empty_);
    centre->addWidget(load_, 0, Qt::AlignCenter);
    centre->addStretch();
    QVBoxLayout* layout = pageLayout(this);
    layout->addWidget(list_, 1);
    layout->addWidget(advice_);
    layout->addWidget(emptyPage_);
    refresh();
}

void ToolsPage::setEntry(const QString& name)
{
    entry_ = name;
    patterns_.clear();
    tools_.clear();
    endLoading(tr("No client has asked for this server's tools yet."));
    refresh();
    readPatterns();
}

void ToolsPage::display(const std::optional<std::vector<ToolSummary>>& tools)
{
    if (tools && *tools != tools_) {
        tools_ = *tools;
        refresh();
    }
}

void ToolsPage::showEvent(QShowEvent* /*event*/)
{
    settingsWatcher_ = std::make_unique<QFileSystemWatcher>(QStringList{QFileInfo(paths::settingsFile()).path()});
    connect(settingsWatcher_.get(), &QFileSystemWatcher::directoryChanged, this, &ToolsPage::readPatterns);
    readPatterns();
}

void ToolsPage::hideEvent(QHideEvent* /*event*/)
{
    settingsWatcher_.reset();
}

void ToolsPage::readPatterns()
{
    if (!settingsWatcher_)
        return;
    inBackground(
        this, [name = entry_] { return loadEntry(name); },
        [this](const Result<Entry>& entry) {
            if (entry && entry->name == entry_) {
                patterns_ = entry->options.ignoredTools;
                refresh();
            }
        });
}

void ToolsPage::refresh()
{
    rows_.display(tools_, patterns_);
    list_->setVisible(!tools_.empty());
    advice_->setVisible(!tools_.empty());
    emptyPage_->setVisible(tools_.empty());
}

/// The list arrives as activity, which unlike the Probe's own answer has the hidden tools too.
void ToolsPage::load()
{
    auto made = Probe::forEntry(entry_);
    if (!made)
        return endLoading(made.error());
    probe_ = made->release();
    probe_->setParent(this);
    empty_->setText(tr("Asking the server…"));
    load_->setEnabled(false);
    probe_->open([this](const Result<>& opened) {
        if (!opened)
            return endLoading(opened.error());
        probe_->listTools([this](const Result<std::vector<Json>>& tools) {
            endLoading(!tools ? tools.error() : tools->empty() ? tr("The server offers no tools.") : QString());
        });
    });
}

void ToolsPage::endLoading(const QString& outcome)
{
    if (Probe* probe = std::exchange(probe_, nullptr))
        probe->close([probe] { probe->deleteLater(); });
    empty_->setText(outcome);
    load_->setEnabled(true);
}

} // namespace bk::ui
