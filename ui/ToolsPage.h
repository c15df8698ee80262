// An entry's tools, with a switch each. When no client has listed them yet, it can ask the server.
#pragma once

#include "manage/probe/Probe.h"
#include "ui/EntryModel.h"
#include "ui/Labels.h"
#include "ui/SwitchList.h"
#include "ui/ToolModel.h"

#include <QFileSystemWatcher>
#include <QPushButton>

namespace bk::ui {

class ToolsPage : public QWidget {
    Q_OBJECT
public:
    explicit ToolsPage(EntryModel& model);

    void setEntry(const QString& name);
    void display(const std::optional<std::vector<ToolSummary>>& tools);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void readPatterns();
    void refresh();
    void load();
    void endLoading(const QString& outcome);

    QString entry_;
    std::vector<ToolSummary> tools_;
    QStringList patterns_;
    ToolModel rows_;
    /// Only while the page is visible. A status does not tell of changed patterns.
    std::unique_ptr<QFileSystemWatcher> settingsWatcher_;
    /// A child of the page, until it has closed.
    Probe* probe_ = nullptr;
    SwitchList* list_ = new SwitchList(rows_);
    QLabel* advice_ = hintLabel(tr("A tool that is off is hidden from every client, and calls to it are refused."));
    QWidget* emptyPage_ = new QWidget;
    QLabel* empty_ = emptyLabel();
    QPushButton* load_ = new QPushButton(tr("Load tools"));
};

} // namespace bk::ui
