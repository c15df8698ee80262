// Asks for new entries, or for changes to a saved one, tests the connection and then saves.
// An error is shown in place, with everything that was typed kept.
#pragma once

#include "ui/ConnectionTest.h"
#include "ui/EntryModel.h"
#include "ui/Labels.h"
#include "ui/OptionForm.h"
#include "ui/ServerList.h"
#include "ui/TypedTarget.h"

#include <QDialog>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QToolButton>

namespace bk::ui {

class AddDialog : public QDialog {
    Q_OBJECT
public:
    explicit AddDialog(EntryModel& model, QWidget* parent = nullptr);
    /// Edits the saved entry of this name.
    AddDialog(EntryModel& model, const QString& name, QWidget* parent = nullptr);

    /// Tests what has not passed its test yet, and saves what has.
    void accept() override;
    void reject() override;

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    enum class Stage { Loading, Untested, Testing, Passed, Failed, Saving };
    /// An entry that is ready to be tested or saved. It has a row when it is one of several.
    struct Draft {
        Entry entry;
        ServerRow* row = nullptr;
    };

    void layOut();
    QPushButton* makeManifestButton();
    void beginEditing(const Entry& entry);
    void setRevealed(bool revealed);
    void showOptions(bool shown);

    void followTarget();
    void listServers();
    QStringList takenNames() const;
    QString hint() const;
    Result<std::vector<Draft>> drafts();
    Result<Entry> singleEntry();

    void test();
    void onTested(ServerRow* row, const Result<QStringList>& tools);
    void save();
    void forgetTests();
    void enter(Stage stage, const QString& message = {});
    void fitContent();

    EntryModel& model_;
    Stage stage_ = Stage::Untested;
    /// The entry being edited, as it was loaded.
    std::optional<Entry> original_;
    /// What the target field holds, and a row for each when that is several servers.
    Result<std::vector<adoption::PastedServer>> typed_;
    std::vector<ServerRow*> rows_;
    std::vector<std::unique_ptr<ConnectionTest>> tests_;
    int testsPending_ = 0;
    int testsFailed_ = 0;

    QWidget* inputs_ = new QWidget;
    QFormLayout* form_ = new QFormLayout;
    QPlainTextEdit* target_ = new QPlainTextEdit;
    /// Stands in for the target field while that holds secrets.
    QLineEdit* maskedTarget_ = new QLineEdit;
    QLabel* hint_ = hintLabel();
    QLineEdit* name_ = new QLineEdit;
    /// The name follows the target for as long as it is this.
    QString suggestion_;
    ServerList* list_ = new ServerList;
    QToolButton* more_ = new QToolButton;
    QCheckBox* reveal_ = new QCheckBox;
    QScrollArea* scroller_ = new QScrollArea;
    OptionForm* options_ = new OptionForm;
    Notice* notice_ = new Notice;
    QPushButton* proceed_ = nullptr;
    QPushButton* saveAnyway_ = nullptr;
};

} // namespace bk::ui
