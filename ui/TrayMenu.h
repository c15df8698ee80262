// The tray icon's menu: a switch and a live summary for each entry, then the actions.
#pragma once

#include "ui/Countdown.h"

#include <QMenu>

namespace bk::ui {

class TrayMenu : public QMenu {
    Q_OBJECT
public:
    explicit TrayMenu(EntryModel& model);

    const Countdown& countdown() const { return countdown_; }

signals:
    void addRequested();
    void installRequested();
    void windowRequested();
    void quitRequested();

protected:
    void showEvent(QShowEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void refresh();
    QString escaped(QString text);
    void appendRow();

    EntryModel& model_;
    Countdown countdown_;
    QAction* headline_ = nullptr;
    std::vector<std::unique_ptr<QAction>> rows_;
    QAction* endOfRows_ = nullptr;
    QAction* retry_ = nullptr;
    QAction* install_ = nullptr;
};

} // namespace bk::ui
