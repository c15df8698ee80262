// Finds the servers of the installed clients and adopts the chosen ones. It is also what the first launch shows.
#pragma once

#include <QDialog>

namespace bk::ui {

class ImportDialog : public QDialog {
    Q_OBJECT
public:
    explicit ImportDialog(QWidget* parent = nullptr) : QDialog(parent) {}

signals:
    /// The user would rather add a server by hand. The dialog has closed.
    void addRequested();
};

} // namespace bk::ui
