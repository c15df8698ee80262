// The clients on this machine, and whether each has the entry, with a button to install, uninstall or repair it.
#pragma once

#include "ui/EntryModel.h"
#include "ui/Labels.h"

#include <QPushButton>
#include <QScrollArea>

namespace bk::ui {

class ClientsPage : public QScrollArea {
    Q_OBJECT
public:
    explicit ClientsPage(EntryModel& model);

    void display(const EntryStatus& entry);
    /// Reads the configs again, if the page is visible.
    void scan();

signals:
    /// A null client leaves the choice to the user.
    void installRequested(const bk::clients::Client* client);

protected:
    void showEvent(QShowEvent* event) override;

private:
    enum class InstallState { Unknown, Absent, Installed, Lost };

    struct Row {
        const clients::Client* client;
        InstallState state = InstallState::Unknown;
        QWidget* widget = new QWidget;
        QLabel* words = hintLabel();
        QPushButton* button = new QPushButton;
    };

    void setState(Row& row, InstallState state);
    void act(const Row& row);

    EntryModel& model_;
    QString entry_;
    QStringList lostFrom_;
    bool isScanning_ = false;
    bool isStale_ = false;
    std::vector<Row> rows_;
    QLabel* empty_ = hintLabel(tr("No MCP client was found on this machine."));
};

} // namespace bk::ui
