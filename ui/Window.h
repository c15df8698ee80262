// The window: all that the menu offers, for the keyboard and for desktops without a tray, and the details of one entry.
#pragma once

#include "ui/Countdown.h"
#include "ui/EntryDetails.h"
#include "ui/SwitchList.h"

#include <QStackedWidget>

namespace bk::ui {

class Window : public QWidget {
    Q_OBJECT
public:
    explicit Window(EntryModel& model);

    const Countdown& countdown() const { return countdown_; }
    /// The problem stays until a change succeeds or a Supervisor starts.
    void showProblem(const QString& problem);
    void select(const QString& name);

signals:
    void addRequested();
    void importRequested();
    void editRequested(const QString& name);
    /// A null client leaves the choice to the user.
    void installRequested(const QString& name, const bk::clients::Client* client);
    void quitRequested();

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    QLayout* makeHeader();
    QWidget* makeEmptyPage() const;
    QWidget* makeEntriesPage();
    void refresh();
    void showSelected();

    EntryModel& model_;
    Countdown countdown_;
    QString problem_;
    bool hadSupervisor_ = false;
    QLabel* headline_ = headingLabel();
    Notice* notice_ = new Notice;
    Notice* advice_ = new Notice;
    QPushButton* pause_ = new QPushButton;
    QStackedWidget* pages_ = new QStackedWidget;
    SwitchList* list_ = new SwitchList(model_);
    EntryDetails* details_ = new EntryDetails(model_);
};

} // namespace bk::ui
