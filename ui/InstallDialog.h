// Shows what installing an entry would change in a client's config, and writes it when the user agrees.
#pragma once

#include "manage/clients/Install.h"
#include "ui/EntryModel.h"
#include "ui/Labels.h"

#include <QComboBox>
#include <QDialog>
#include <QPlainTextEdit>
#include <QPushButton>

namespace bk::ui {

class InstallDialog : public QDialog {
    Q_OBJECT
public:
    /// Offers the entries that the model has now, with `name` chosen if it is one of them.
    InstallDialog(const EntryModel& model, const QString& name, QWidget* parent = nullptr);
    /// The same, with a client chosen too.
    InstallDialog(const EntryModel& model, const clients::Client& client, const QString& name,
                  QWidget* parent = nullptr);

private:
    void offerClients(const std::vector<const clients::Client*>& detected);
    const clients::Client& client() const;
    void plan();
    void showPlan(const Result<clients::Change>& plan);
    void install();
    void showOutcome(const QString& text, State tone);

    QString preferredClient_;
    /// Counts the plans asked for, so that a slow one cannot replace a newer one.
    int newestPlan_ = 0;
    QComboBox* entries_ = new QComboBox;
    QComboBox* clients_ = new QComboBox;
    QLabel* intent_ = plainLabel();
    QLabel* file_ = hintLabel();
    QPlainTextEdit* change_ = new QPlainTextEdit;
    Notice* outcome_ = new Notice;
    QPushButton* install_ = nullptr;
};

} // namespace bk::ui
