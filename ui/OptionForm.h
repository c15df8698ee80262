// A form with one row for each option in optionTable(), so that a new option needs no change here.
#pragma once

#include "base/settings/Options.h"

#include <QFormLayout>
#include <QWidget>

#include <functional>
#include <vector>

namespace bk::ui {

class OptionForm : public QWidget {
    Q_OBJECT
public:
    OptionForm();

    /// Shows only the options that suit this kind. The others keep their text, and count for nothing.
    void setKind(Kind kind);
    void fill(const Options& options);
    /// Whether the values of headers and variables that were filled in can be read. They start masked.
    void setRevealed(bool revealed);
    /// `options` with the form's values on top. On an error, the focus moves to the field at fault.
    Result<Options> read(Options options);

signals:
    /// Masking and revealing are no change.
    void changed();

private:
    struct Editor {
        QWidget* widget;
        /// What the option's flag would be given; blank texts are skipped.
        std::function<QStringList()> texts;
        std::function<void(const QStringList&)> setTexts;
    };
    struct Row {
        const Option* option;
        Editor editor;
        /// The exact value behind each text that the form itself wrote, which may be masked or have line breaks.
        QHash<QString, QString> written;

        QStringList values() const;
    };

    Editor editorFor(const Option& option) const;
    void write(Row& row, const QStringList& values);

    QFormLayout* form_ = new QFormLayout(this);
    std::vector<Row> rows_;
    Kind kind_ = Kind::Bridge;
    bool isRevealed_ = false;
};

} // namespace bk::ui
