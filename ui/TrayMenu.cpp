#include "ui/TrayMenu.h"

#include "ui/Placement.h"

namespace bk::ui {

TrayMenu::TrayMenu(EntryModel& model) : model_(model), countdown_(model)
{
    // A row that does nothing comes first, where a click on the icon that slips would land.
    headline_ = addAction(QString());
    headline_->setEnabled(false);
    addSeparator();
    endOfRows_ = addSeparator();
    retry_ = addAction(tr("&Retry now"), &model, &EntryModel::retryAll);
    addAction(tr("&Add server…"), this, &TrayMenu::addRequested);
    install_ = addAction(tr("&Install in Claude Desktop…"), this, &TrayMenu::installRequested);
    addAction(tr("&Open window"), this, &TrayMenu::windowRequested);
    addSeparator();
    addAction(tr("&Quit"), this, &TrayMenu::quitRequested);

    connect(&model, &EntryModel::changed, this, &TrayMenu::refresh);
    connect(&countdown_, &Countdown::ticked, this, &TrayMenu::refresh);
    // A panel that draws the menu itself causes these signals, but no show or hide event.
    connect(this, &QMenu::aboutToShow, &countdown_, [this] { countdown_.setVisible(true); });
    connect(this, &QMenu::aboutToHide, &countdown_, [this] { countdown_.setVisible(false); });
    refresh();
}

void TrayMenu::showEvent(QShowEvent* /*event*/)
{
    refresh();
}

/// The menu opens in a corner of the screen, and an outage makes it grow while it is open.
void TrayMenu::resizeEvent(QResizeEvent* event)
{
    QMenu::resizeEvent(event);
    keepOnScreen(*this);
}

/// Rows are changed in place: rebuilding an open menu would lose the row under the pointer.
void TrayMenu::refresh()
{
    const std::vector<EntryStatus>& entries = model_.status().entries;
    while (rows_.size() < entries.size())
        appendRow();
    rows_.resize(entries.size());
    for (size_t row = 0; row < entries.size(); ++row) {
        rows_[row]->setText(escaped(model_.describe(entries[row])));
        rows_[row]->setChecked(entries[row].enabled);
    }
    headline_->setText(model_.headline());
    endOfRows_->setVisible(!entries.empty());
    retry_->setVisible(std::ranges::any_of(entries, canRetry));
    install_->setEnabled(!entries.empty());
}

/// Qt takes `&` for the mark of an access key. A panel that draws the menu over D-Bus takes `_` instead, and on the
/// way there Qt turns the first `&` into one and changes nothing else.
QString TrayMenu::escaped(QString text)
{
    if (platformMenu() == nullptr || isVisible())
        return text.replace('&', "&&");
    if (const qsizetype first = text.indexOf('&'); first >= 0)
        text.insert(first, '&');
    return text.replace('_', "__");
}

void TrayMenu::appendRow()
{
    const int row = static_cast<int>(rows_.size());
    QAction* action = rows_.emplace_back(std::make_unique<QAction>()).get();
    action->setCheckable(true);
    // macOS would move an entry named "settings" or "about" to the application menu.
    action->setMenuRole(QAction::NoRole);
    connect(action, &QAction::triggered, this, [this, row](bool checked) {
        model_.setEnabled(model_.at(row).name, checked);
        // The click has moved the check mark, which only a status may do.
        refresh();
    });
    insertAction(endOfRows_, action);
}

} // namespace bk::ui
