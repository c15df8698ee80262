// Finds the servers of the installed clients and adopts the chosen ones. It is also what the first launch shows.
#pragma once

#include "manage/adoption/Import.h"
#include "ui/EntryModel.h"
#include "ui/Labels.h"
#include "ui/ServerList.h"

#include <QDialog>
#include <QPushButton>

namespace bk::ui {

class ImportDialog : public QDialog {
    Q_OBJECT
public:
    explicit ImportDialog(EntryModel& model, QWidget* parent = nullptr);

    /// Imports the chosen servers and stays open with the outcome. With nothing to import, it closes.
    void accept() override;
    void reject() override;

signals:
    /// The user would rather add a server by hand. The dialog has closed.
    void addRequested();

private:
    enum class Stage { Searching, Empty, Choosing, Importing, Finished };
    struct ClientPlan {
        const clients::Client* client;
        Result<adoption::Plan> plan;
    };
    /// What a search found, or what an import did.
    struct Findings {
        std::vector<ClientPlan> plans;
        Result<bool> startsAtLogin;
    };

    void search();
    void showPlans(const Findings& findings);
    void showNothingFound();
    void listPlans();
    std::vector<adoption::Plan> chosenPlans() const;
    void showOutcome(const Findings& outcome);
    void enter(Stage stage);
    void refreshButton();

    EntryModel& model_;
    Stage stage_ = Stage::Searching;
    std::vector<ClientPlan> plans_;
    /// One for each row of each plan, in their order.
    std::vector<ServerRow*> rows_;

    QLabel* heading_ = headingLabel();
    QLabel* explanation_ = plainLabel();
    ServerList* list_ = new ServerList;
    Notice* notice_ = new Notice;
    QCheckBox* autostart_ = new QCheckBox;
    bool startsAtLogin_ = false;
    QPushButton* proceed_ = nullptr;
    QPushButton* cancel_ = nullptr;
    QPushButton* add_ = nullptr;
    QPushButton* searchAgain_ = nullptr;
};

} // namespace bk::ui
