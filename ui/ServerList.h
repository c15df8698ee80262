// A scrolling list of servers to choose from, for a pasted snippet and for an import. All its text is plain.
#pragma once

#include "base/ipc/Status.h"

#include <QCheckBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QScrollArea>

namespace bk::ui {

/// A box that stays visible on the list's background.
QCheckBox* listCheckBox();

class ServerRow : public QWidget {
    Q_OBJECT
public:
    /// Starts chosen.
    ServerRow(const QString& name, const QString& summary);

    bool isChosen() const { return choice_->isChecked(); }
    /// For a server that cannot be chosen.
    void exclude();
    /// Keeps the choice in view, and lets nobody change it.
    void freeze();
    /// A line under the summary, with the state's badge. Empty text hides it.
    void setNote(const QString& note, State tone);
    /// Goes under the summary, and is enabled while the server is chosen.
    void addDetail(QWidget* detail);

signals:
    void choiceChanged();

private:
    QCheckBox* choice_ = listCheckBox();
    QVBoxLayout* details_ = new QVBoxLayout;
    QLabel* summary_;
    QLabel* badge_ = new QLabel;
    QLabel* note_;
};

class ServerList : public QScrollArea {
    Q_OBJECT
public:
    ServerList();

    void clear();
    void addHeading(const QString& title, const QString& detail);
    void add(QWidget* row);

private:
    QVBoxLayout* rows_ = nullptr;
};

} // namespace bk::ui
