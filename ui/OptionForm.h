// A form with one row for each option in optionTable(), so that a new option needs no change here.
#pragma once

#include "settings/Options.h"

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
    /// On an error, the focus moves to the field at fault.
    Result<Options> read();

private:
    struct Editor {
        QWidget* widget;
        /// What the option's flag would be given; blank texts are skipped.
        std::function<QStringList()> values;
    };
    struct Row {
        const Option* option;
        Editor editor;
    };

    static Editor editorFor(const Option& option);

    QFormLayout* form_ = new QFormLayout(this);
    std::vector<Row> rows_;
    Kind kind_ = Kind::Bridge;
};

} // namespace bk::ui
