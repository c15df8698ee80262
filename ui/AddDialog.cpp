#include "ui/AddDialog.h"

#include "ui/Placement.h"
#include "ui/TypedTarget.h"

#include <QDialogButtonBox>
#include <QPushButton>

namespace bk::ui {

AddDialog::AddDialog(EntryModel& model, QWidget* parent) : QDialog(parent), model_(model)
{
    setWindowTitle(tr("Add server"));
    // Qt 6.4 leaves placeholders black in dark themes.
    QColor faint = palette().text().color();
    faint.setAlphaF(0.45F);
    QPalette colours;
    colours.setColor(QPalette::PlaceholderText, faint);
    setPalette(colours);

    name_->setObjectName("name");
    name_->setPlaceholderText(tr("docs"));
    target_->setObjectName("target");
    target_->setPlaceholderText("http://localhost:3000/mcp");
    hint_->setWordWrap(false);
    auto* form = new QFormLayout;
    form->addRow(tr("&Name"), name_);
    form->addRow(tr("&URL or command"), target_);
    form->addRow(QString(), hint_);

    more_->setText(tr("&More options"));
    more_->setCheckable(true);
    more_->setAutoRaise(true);
    more_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    scroller_->setWidget(options_);
    scroller_->setWidgetResizable(true);
    scroller_->setFocusPolicy(Qt::NoFocus);
    scroller_->setMinimumHeight(fontMetrics().height() * 18);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    add_ = buttons->addButton(tr("&Add"), QDialogButtonBox::AcceptRole);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 16, 16, 16);
    layout->addStrut(fontMetrics().averageCharWidth() * 100);
    layout->addLayout(form);
    layout->addWidget(more_);
    layout->addWidget(scroller_, 1);
    layout->addWidget(error_);
    layout->addStretch();
    layout->addWidget(buttons);
    add_->setDefault(true);

    connect(buttons, &QDialogButtonBox::accepted, this, &AddDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &AddDialog::reject);
    connect(more_, &QToolButton::toggled, this, &AddDialog::showOptions);
    connect(name_, &QLineEdit::textChanged, this, &AddDialog::followInput);
    connect(target_, &QLineEdit::textChanged, this, &AddDialog::followInput);
    followInput();
    showOptions(false);
}

AddDialog::AddDialog(EntryModel& model, const QString& name, QWidget* parent) : AddDialog(model, parent)
{
    name_->setText(name);
}

void AddDialog::accept()
{
    Entry entry = entryForTarget(target_->text());
    entry.name = name_->text().trimmed();
    const auto options = options_->read();
    if (!options) {
        more_->setChecked(true);
        scroller_->ensureWidgetVisible(options_->focusWidget());
    }
    const auto added = options.and_then([&](const Options& chosen) {
        entry.options = chosen;
        return model_.add(entry);
    });
    if (added) {
        QDialog::accept();
        return;
    }
    error_->display(added.error());
    resize(width(), std::max(height(), heightForWidth(width())));
    keepOnScreen(*this);
}

void AddDialog::showOptions(bool shown)
{
    more_->setArrowType(shown ? Qt::DownArrow : Qt::RightArrow);
    scroller_->setVisible(shown);
    layout()->activate();
    adjustSize();
    keepOnScreen(*this);
}

void AddDialog::followInput()
{
    const Entry entry = entryForTarget(target_->text());
    if (entry.kind() == Kind::Local)
        hint_->setText(tr("A local server. Put double quotes around an argument with spaces."));
    else if (!entry.url.isEmpty())
        hint_->setText(tr("An HTTP server. Its headers are under More options."));
    else
        hint_->setText(tr("The server's address, or the command line that starts it."));
    options_->setKind(entry.kind());
    add_->setEnabled(!name_->text().trimmed().isEmpty() && !target_->text().trimmed().isEmpty());
    error_->display({});
}

} // namespace bk::ui
