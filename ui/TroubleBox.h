// One thing that is wrong with an entry, in a tinted box: what happened, what to do, and buttons that do it.
#pragma once

#include "manage/doctor/Remedy.h"
#include "ui/Labels.h"

#include <QBoxLayout>
#include <QPushButton>

namespace bk::ui {

class TroubleBox : public QWidget {
    Q_OBJECT
public:
    TroubleBox();

    QPushButton* addButton(const QString& text);
    /// An empty cause hides the box.
    void display(const QString& cause, const Remedy& remedy, State tone);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLabel* cause_ = strongLabel();
    QLabel* remedy_ = plainLabel();
    QLabel* command_ = plainLabel();
    QVBoxLayout* buttons_ = new QVBoxLayout;
    State tone_ = State::Off;
};

} // namespace bk::ui
