// The widgets of the AddDialog, and how they look at each stage.
#include "transport/adapter/Manifest.h"
#include "ui/AddDialog.h"
#include "ui/Placement.h"
#include "ui/StateIcon.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QKeyEvent>
#include <QMenu>
#include <QPushButton>

namespace bk::ui {

/// The target field has several lines for the sake of snippets, but Enter does what it does in any other.
bool AddDialog::eventFilter(QObject* watched, QEvent* event)
{
    const auto* press = event->type() == QEvent::KeyPress ? dynamic_cast<QKeyEvent*>(event) : nullptr;
    if (watched != target_ || press == nullptr || (press->key() != Qt::Key_Return && press->key() != Qt::Key_Enter))
        return QDialog::eventFilter(watched, event);
    if (press->modifiers().testFlag(Qt::ShiftModifier))
        target_->insertPlainText("\n");
    else
        proceed_->click();
    return true;
}

void AddDialog::layOut()
{
    target_->setObjectName("target");
    target_->setAccessibleName(tr("URL, command line, manifest or snippet"));
    target_->setPlaceholderText("https://example.com/mcp");
    target_->setTabChangesFocus(true);
    target_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    hint_->setWordWrap(false);
    maskedTarget_->setAccessibleName(tr("The server, without its secrets"));
    maskedTarget_->setReadOnly(true);
    name_->setObjectName("name");
    auto* underTarget = new QHBoxLayout;
    underTarget->addWidget(hint_, 1);
    underTarget->addWidget(makeManifestButton());
    form_->addRow(tr("&Server"), target_);
    form_->addRow(tr("Server"), maskedTarget_);
    form_->addRow(QString(), underTarget);
    form_->addRow(tr("&Name"), name_);

    more_->setText(tr("&More options"));
    more_->setCheckable(true);
    more_->setAutoRaise(true);
    more_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    reveal_->setText(tr("Show sec&rets"));
    auto* toggles = new QHBoxLayout;
    toggles->addWidget(more_);
    toggles->addStretch();
    toggles->addWidget(reveal_);
    scroller_->setWidget(options_);
    scroller_->setWidgetResizable(true);
    scroller_->setFocusPolicy(Qt::NoFocus);
    scroller_->setMinimumHeight(fontMetrics().height() * 16);
    list_->setMinimumHeight(fontMetrics().height() * 14);

    auto* inputs = new QVBoxLayout(inputs_);
    inputs->setContentsMargins({});
    inputs->addLayout(form_);
    inputs->addWidget(list_, 1);
    inputs->addLayout(toggles);
    inputs->addWidget(scroller_, 1);
    inputs->addStretch();

    auto* buttons = new QDialogButtonBox;
    buttons->addButton(tr("Cancel"), QDialogButtonBox::RejectRole);
    saveAnyway_ = buttons->addButton(tr("Save any&way"), QDialogButtonBox::ActionRole);
    saveAnyway_->setAutoDefault(false);
    proceed_ = buttons->addButton(QString(), QDialogButtonBox::AcceptRole);
    connect(buttons, &QDialogButtonBox::accepted, this, &AddDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &AddDialog::reject);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 16, 16, 16);
    layout->setSpacing(12);
    layout->addStrut(fontMetrics().averageCharWidth() * 104);
    layout->addWidget(inputs_, 1);
    layout->addWidget(notice_);
    layout->addWidget(buttons);
    proceed_->setDefault(true);
    form_->setRowVisible(maskedTarget_, false);
    reveal_->hide();
}

QPushButton* AddDialog::makeManifestButton()
{
    const auto choose = [this](const QString& source) {
        reveal_->setChecked(original_.has_value());
        target_->setPlainText(targetText({.manifest = source}));
    };
    auto* button = new QPushButton(tr("Mani&fest"));
    auto* menu = new QMenu(button);
    for (const QString& name : shippedManifests())
        menu->addAction(name, this, [choose, name] { choose(name); });
    menu->addSeparator();
    menu->addAction(tr("&File…"), this, [this, choose] {
        auto* files = new QFileDialog(this, tr("Choose a manifest"), {}, tr("Manifests (*.json)"));
        files->setAttribute(Qt::WA_DeleteOnClose);
        files->setFileMode(QFileDialog::ExistingFile);
        connect(files, &QFileDialog::fileSelected, this, choose);
        files->open();
    });
    button->setMenu(menu);
    button->setAutoDefault(false);
    return button;
}

void AddDialog::showOptions(bool shown)
{
    more_->setArrowType(shown ? Qt::DownArrow : Qt::RightArrow);
    scroller_->setVisible(shown);
    fitContent();
}

void AddDialog::enter(Stage stage, const QString& message)
{
    stage_ = stage;
    const bool isBusy = stage == Stage::Loading || stage == Stage::Saving;
    inputs_->setEnabled(!isBusy);
    proceed_->setEnabled(!isBusy && stage != Stage::Testing && !(typed_ && typed_->empty()));
    if (stage == Stage::Passed || stage == Stage::Saving)
        proceed_->setText(original_ ? tr("S&ave") : tr("&Add"));
    else
        proceed_->setText(stage == Stage::Failed ? tr("&Test again") : tr("&Test"));
    saveAnyway_->setVisible(stage == Stage::Testing || stage == Stage::Failed);

    const State success = stage == Stage::Passed ? State::Connected : State::Failed;
    notice_->setTint(colourOf(stage == Stage::Testing ? State::Starting : success));
    notice_->display(message);
    // A screen reader says this when the focus arrives.
    proceed_->setAccessibleDescription(message);
    if (stage == Stage::Passed && focusWidget() != nullptr && !inputs_->isAncestorOf(focusWidget()))
        proceed_->setFocus();
    fitContent();
}

/// A dialog with something that scrolls keeps the height that the user gave it.
void AddDialog::fitContent()
{
    inputs_->layout()->activate();
    layout()->activate();
    const int wide = std::max(width(), minimumSizeHint().width());
    const int needed = layout()->totalMinimumHeightForWidth(wide);
    resize(wide, scroller_->isHidden() && list_->isHidden() ? needed : std::max(needed, height()));
    if (isVisible())
        keepOnScreen(*this);
}

} // namespace bk::ui
