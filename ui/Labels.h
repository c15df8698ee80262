// The labels that all windows use. Each shows plain text, since a QLabel would otherwise render what looks like HTML.
#pragma once

#include <QLabel>

namespace bk::ui {

/// Wraps its text, and never widens its window.
QLabel* plainLabel(const QString& text = {});
QLabel* strongLabel(const QString& text = {});
QLabel* headingLabel(const QString& text = {});
/// For explanations, in a fainter colour.
QLabel* hintLabel(const QString& text = {});
/// Stands in the middle of a place that has nothing to show.
QLabel* emptyLabel(const QString& text = {});
/// A tooltip that shows `text` as it is.
QString plainToolTip(const QString& text);

/// A problem in a tinted box, from which it can be copied.
class Notice : public QLabel {
    Q_OBJECT
public:
    Notice();

    /// Empty text hides the box.
    void display(const QString& text);
    void setTint(QColor tint);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QColor tint_;
};

} // namespace bk::ui
