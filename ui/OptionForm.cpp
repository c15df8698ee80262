#include "ui/OptionForm.h"

#include "ui/Labels.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace bk::ui {
namespace {

constexpr QChar maskSign = u'•';
constexpr QChar lineBreakSign = u'↵';

bool isPartlyMasked(const Option& option, const QString& value)
{
    return option.separator != 0 && value.contains(QString(2, maskSign));
}

} // namespace

OptionForm::OptionForm()
{
    form_->setVerticalSpacing(10);
    // Headers and variables are what most servers need, so they come first.
    std::vector<std::reference_wrapper<const Option>> options(optionTable().begin(), optionTable().end());
    std::stable_partition(options.begin(), options.end(), [](const Option& option) {
        return option.field == Option::Field(&Options::headers) || option.field == Option::Field(&Options::environment);
    });
    for (const Option& option : options) {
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

void OptionForm::fill(const Options& options)
{
    for (Row& row : rows_)
        write(row, row.option->values(options));
}

void OptionForm::setRevealed(bool revealed)
{
    isRevealed_ = revealed;
    for (Row& row : rows_) {
        if (row.option->separator != 0)
            write(row, row.values());
    }
}

Result<Options> OptionForm::read(Options options)
{
    for (const Row& row : rows_) {
        if (!row.option->kinds.testFlag(kind_))
            continue;
        for (const QString& value : row.values()) {
            const auto assigned =
                isPartlyMasked(*row.option, value)
                    ? fail(tr("--%1: a masked line was changed; show the secrets to edit it").arg(row.option->name))
                    : row.option->assign(options, value);
            if (!assigned) {
                row.editor.widget->setFocus();
                return fail(assigned.error());
            }
        }
    }
    return options;
}

QStringList OptionForm::Row::values() const
{
    QStringList values;
    for (const QString& text : editor.texts())
        values += written.value(text, text.trimmed().replace(lineBreakSign, '\n'));
    values.removeAll(QString());
    return values;
}

void OptionForm::write(Row& row, const QStringList& values)
{
    const char separator = row.option->separator;
    QStringList texts;
    for (const QString& value : values) {
        QString text = QString(value).replace('\n', lineBreakSign).remove('\r');
        const qsizetype keyEnd = separator == 0 ? -1 : text.indexOf(separator);
        if (keyEnd >= 0 && !isRevealed_)
            text = text.left(keyEnd + 1) + (separator == ':' ? " " : "") + QString(8, maskSign);
        if (!isPartlyMasked(*row.option, value))
            row.written.insert(text, value);
        texts += text;
    }
    const QSignalBlocker silence(this);
    row.editor.setTexts(texts);
}

OptionForm::Editor OptionForm::editorFor(const Option& option) const
{
    const QString valueName = QString(option.valueName).remove('\'');
    if (option.isSwitch()) {
        auto* box = new QCheckBox(option.help);
        connect(box, &QCheckBox::toggled, this, &OptionForm::changed);
        return {box, [box] { return box->isChecked() ? QStringList("true") : QStringList(); },
                [box](const QStringList& texts) { box->setChecked(!texts.isEmpty()); }};
    }
    if (option.isList()) {
        auto* lines = new QPlainTextEdit;
        lines->setPlaceholderText(tr("%1, one on each line").arg(valueName));
        lines->setTabChangesFocus(true);
        lines->setFixedHeight(lines->fontMetrics().height() * 7 / 2);
        connect(lines, &QPlainTextEdit::textChanged, this, &OptionForm::changed);
        return {lines, [lines] { return lines->toPlainText().split('\n'); },
                [lines](const QStringList& texts) { lines->setPlainText(texts.join('\n')); }};
    }
    if (valueName.contains('|')) {
        // The first choice is the default.
        auto* choice = new QComboBox;
        choice->addItems(valueName.split('|'));
        connect(choice, &QComboBox::currentIndexChanged, this, &OptionForm::changed);
        return {choice,
                [choice] { return choice->currentIndex() > 0 ? QStringList(choice->currentText()) : QStringList(); },
                [choice](const QStringList& texts) { choice->setCurrentText(texts.value(0, choice->itemText(0))); }};
    }
    auto* line = new QLineEdit;
    line->setPlaceholderText(valueName);
    connect(line, &QLineEdit::textChanged, this, &OptionForm::changed);
    return {line, [line] { return QStringList(line->text()); },
            [line](const QStringList& texts) { line->setText(texts.value(0)); }};
}

} // namespace bk::ui
