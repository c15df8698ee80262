// The pane beside the list: the selected entry's actions, what is wrong with it, and a tab for each kind of detail.
#pragma once

#include "manage/doctor/Remedy.h"
#include "ui/EntryModel.h"
#include "ui/TroubleBox.h"

#include <QTabWidget>

namespace bk::ui {

class CallsPage;
class ClientsPage;
class LogPage;
class OverviewPage;
class ToolsPage;

class EntryDetails : public QWidget {
    Q_OBJECT
public:
    explicit EntryDetails(EntryModel& model);

    void display(const EntryStatus& entry);

signals:
    void editRequested(const QString& name);
    /// A null client leaves the choice to the user.
    void installRequested(const QString& name, const bk::clients::Client* client);

protected:
    /// Activity is followed only between these two.
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QLayout* makeHeader();
    void makeRemedies();
    void showError();
    void showLoss();
    void offerSignOut();
    void showActivity();
    void showLog();
    void confirmRemoval();

    EntryModel& model_;
    EntryStatus entry_;
    QLabel* name_ = headingLabel();
    QLabel* target_ = hintLabel();
    QPushButton* restart_ = new QPushButton(tr("Res&tart"));
    QPushButton* signOut_ = new QPushButton(tr("Si&gn out"));
    TroubleBox* error_ = new TroubleBox;
    /// Each with the step that it takes.
    std::vector<std::pair<Remedy::Step, QPushButton*>> remedies_;
    QPushButton* retry_ = nullptr;
    TroubleBox* loss_ = new TroubleBox;
    QTabWidget* tabs_ = new QTabWidget;
    OverviewPage* overview_;
    CallsPage* calls_;
    ToolsPage* tools_;
    LogPage* log_;
    ClientsPage* clients_;
};

} // namespace bk::ui
