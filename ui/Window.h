// The window: all that the menu offers, for the keyboard and for desktops without a tray, and the details of one entry.
#pragma once

#include "ui/Countdown.h"
#include "ui/EntryDetails.h"

#include <QListView>
#include <QStackedWidget>

namespace bk::ui {

class Window : public QWidget {
    Q_OBJECT
public:
    explicit Window(EntryModel& model);

    const Countdown& countdown() const { return countdown_; }
    /// The problem stays until a change succeeds or a Supervisor starts.
    void showProblem(const QString& problem);

signals:
    void addRequested();
    void installRequested(const QString& name);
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
    QStackedWidget* pages_ = new QStackedWidget;
    QListView* list_ = new QListView;
    EntryDetails* details_ = new EntryDetails;
};

} // namespace bk::ui
