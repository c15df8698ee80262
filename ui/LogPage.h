// The end of an entry's log, live and searchable. It reads the file only while it is visible.
#pragma once

#include "base/platform/Timer.h"
#include "ui/Labels.h"

#include <QLineEdit>
#include <QPlainTextEdit>

namespace bk::ui {

class LogPage : public QWidget {
    Q_OBJECT
public:
    LogPage();

    void setEntry(const QString& name);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void read();
    void append(const QStringList& lines);
    void search();

    QString file_;
    /// How much of the file has been read. No value before the first read.
    std::optional<qint64> offset_;
    QStringList lines_;
    Timer nextRead_{[this] { read(); }};
    QLineEdit* search_ = new QLineEdit;
    QPlainTextEdit* text_ = new QPlainTextEdit;
    Notice* error_ = new Notice;
};

} // namespace bk::ui
