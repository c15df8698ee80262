#include "ui/OptionForm.h"

#include "ui/Labels.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace bk::ui {

OptionForm::OptionForm()
{
    form_->setVerticalSpacing(10);
    for (const Option& option : optionTable()) {
        const Editor editor = editorFor(option);
        editor.widget->setObjectName(option.name);
        editor.widget->setAccessibleName(option.name);
        editor.widget->setAccessibleDescription(option.help);
        auto* field = new QVBoxLayout;
        field->setSpacing(2);
        field->addWidget(editor.widget);
        if (!option.isSwitch())
            field->addWidget(hintLabel(option.help));
        // The flag's own name, because errors and the manual call the option by it.
        form_->addRow(option.name, field);
        rows_.push_back({&option, editor});
    }
    setKind(kind_);
}

void OptionForm::setKind(Kind kind)
{
    kind_ = kind;
    for (int index = 0; const Row& row : rows_)
        form_->setRowVisible(index++, row.option->kinds.testFlag(kind));
}

Result<Options> OptionForm::read()
{
    Options options;
    for (const auto& [option, editor] : rows_) {
        if (!option->kinds.testFlag(kind_))
            continue;
        for (const QString& text : editor.values()) {
            const QString value = text.trimmed();
            if (const auto assigned = value.isEmpty() ? Result<>() : option->assign(options, value); !assigned) {
                editor.widget->setFocus();
                return fail(assigned.error());
            }
        }
    }
    return options;
}

OptionForm::Editor OptionForm::editorFor(const Option& option)
{
    const QString valueName = QString(option.valueName).remove('\'');
    if (option.isSwitch()) {
        auto* box = new QCheckBox(option.help);
        return {box, [box] { return QStringList(box->isChecked() ? "true" : "false"); }};
    }
    if (option.isList()) {
        auto* lines = new QPlainTextEdit;
        lines->setPlaceholderText(tr("%1, one on each line").arg(valueName));
        lines->setTabChangesFocus(true);
        lines->setFixedHeight(lines->fontMetrics().height() * 7 / 2);
        return {lines, [lines] { return lines->toPlainText().split('\n'); }};
    }
    if (valueName.contains('|')) {
        auto* choice = new QComboBox;
        choice->addItems(valueName.split('|'));
        return {choice, [choice] { return QStringList(choice->currentText()); }};
    }
    auto* line = new QLineEdit;
    line->setPlaceholderText(valueName);
    return {line, [line] { return QStringList(line->text()); }};
}

} // namespace bk::ui
