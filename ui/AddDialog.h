// Asks for a new entry and saves it. An error is shown in place, with everything that was typed kept.
#pragma once

#include "ui/EntryModel.h"
#include "ui/Labels.h"
#include "ui/OptionForm.h"

#include <QDialog>
#include <QLineEdit>
#include <QScrollArea>
#include <QToolButton>

namespace bk::ui {

class AddDialog : public QDialog {
    Q_OBJECT
public:
    explicit AddDialog(EntryModel& model, QWidget* parent = nullptr);
    /// Edits the saved entry of this name.
    AddDialog(EntryModel& model, const QString& name, QWidget* parent = nullptr);

    void accept() override;

private:
    void showOptions(bool shown);
    void followInput();

    EntryModel& model_;
    QLineEdit* name_ = new QLineEdit;
    QLineEdit* target_ = new QLineEdit;
    QLabel* hint_ = hintLabel();
    QToolButton* more_ = new QToolButton;
    QScrollArea* scroller_ = new QScrollArea;
    OptionForm* options_ = new OptionForm;
    Notice* error_ = new Notice;
    QPushButton* add_ = nullptr;
};

} // namespace bk::ui
