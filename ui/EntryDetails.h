// The pane beside the list: what the selected entry leads to, its figures, its last error and its actions.
#pragma once

#include "ipc/Status.h"
#include "ui/Labels.h"

#include <QPushButton>

namespace bk::ui {

class EntryDetails : public QWidget {
    Q_OBJECT
public:
    EntryDetails();

    void display(const EntryStatus& entry);

signals:
    void retryRequested(const QString& name);
    void installRequested(const QString& name);

private:
    QLabel* name_ = headingLabel();
    QLabel* target_ = hintLabel();
    QLabel* clients_ = plainLabel();
    QLabel* buffered_ = plainLabel();
    QLabel* dropped_ = plainLabel();
    QLabel* restarts_ = plainLabel();
    QLabel* errorCaption_ = hintLabel(tr("Last error"));
    Notice* error_ = new Notice;
    QPushButton* retry_ = new QPushButton(tr("&Retry now"));
};

} // namespace bk::ui
