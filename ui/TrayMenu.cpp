#include "ui/TrayMenu.h"

#include "base/platform/Autostart.h"
#include "ui/Background.h"
#include "ui/Placement.h"

namespace bk::ui {
namespace {

/// With the actions, this many rows fit a small laptop's screen.
constexpr qsizetype maxDirectRows = 15;
constexpr qsizetype maxTroubledRows = 8;
constexpr qsizetype maxSignIns = 3;
constexpr qsizetype rowsPerPage = 20;

} // namespace

void addAutostartAction(QMenu& menu, EntryModel& model)
{
    QAction* action = menu.addAction(TrayMenu::tr("Start at &login"), &model, &EntryModel::setStartsAtLogin);
    action->setCheckable(true);
    const auto read = [action] {
        inBackground(action, autostart::isEnabled, [action](bool on) { action->setChecked(on); });
    };
    QObject::connect(&menu, &QMenu::aboutToShow, action, read);
    QObject::connect(action, &QAction::triggered, action, read);
    read();
}

TrayMenu::TrayMenu(EntryModel& model) : model_(model), countdown_(model)
{
    // A row that does nothing comes first, where a click on the icon that slips would land.
    headline_ = addAction(QString());
    headline_->setEnabled(false);
    addSeparator();
    endOfRows_ = addSeparator();
    retry_ = addAction(tr("&Retry now"), &model, &EntryModel::retryAll);
    addAction(tr("&Add server…"), this, &TrayMenu::addRequested);
    addAction(tr("I&mport from clients…"), this, &TrayMenu::importRequested);
    install_ = addMenu(tr("&Install in"));
    for (const clients::Client& client : clients::clientTable())
        install_->addAction(tr("%1…").arg(client.name), this, [this, &client] { emit installRequested(&client); });
    install_->addSeparator();
    install_->addAction(tr("Another client…"), this, [this] { emit installRequested(nullptr); });
    addAction(tr("&Open window"), this, &TrayMenu::windowRequested);
    addSeparator();
    pause_ = addAction(tr("&Pause all"), this, [this](bool paused) {
        model_.setPaused(paused);
        refresh();
    });
    pause_->setCheckable(true);
    addAutostartAction(*this, model);
    addSeparator();
    addAction(tr("&Quit"), this, &TrayMenu::quitRequested);

    connect(&model, &EntryModel::changed, this, &TrayMenu::refresh);
    connect(&countdown_, &Countdown::ticked, this, &TrayMenu::refresh);
    // A panel that draws the menu itself causes these signals, but no show or hide event.
    connect(this, &QMenu::aboutToShow, &countdown_, [this] { countdown_.setVisible(true); });
    connect(this, &QMenu::aboutToHide, &countdown_, [this] { countdown_.setVisible(false); });
    connect(this, &QMenu::aboutToShow, this, &TrayMenu::findClients);
    findClients();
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
    for (; rows_.size() > entries.size(); rows_.pop_back())
        direct_.removeOne(rows_.back().get());
    for (size_t row = 0; row < entries.size(); ++row) {
        rows_[row]->setText(escaped(model_.describe(entries[row])));
        rows_[row]->setChecked(entries[row].enabled);
    }
    arrangeRows();
    offerSignIns();
    pause_->setChecked(model_.status().paused);
    headline_->setText(model_.headline());
    endOfRows_->setVisible(!entries.empty());
    retry_->setVisible(std::ranges::any_of(entries, canRetry));
    install_->menuAction()->setEnabled(!entries.empty());
}

/// A long list goes into submenus, in alphabetical order, and only the entries in trouble stay in sight.
void TrayMenu::arrangeRows()
{
    const std::vector<EntryStatus>& entries = model_.status().entries;
    const bool isLong = std::ssize(entries) > maxDirectRows;
    QStringList names;
    QList<QAction*> direct;
    for (size_t row = 0; row < entries.size(); ++row) {
        const bool isTroubled = isTrouble(entries[row].health.state) || !entries[row].lostFrom.isEmpty();
        if (!isLong || (isTroubled && direct.size() < maxTroubledRows))
            direct += rows_[row].get();
        if (isLong)
            names += entries[row].name;
    }
    if (std::exchange(pagedNames_, names) != names) {
        pages_.clear();
        names.sort(Qt::CaseInsensitive);
        const qsizetype count = (names.size() + rowsPerPage - 1) / rowsPerPage;
        for (qsizetype page = 0; page < count; ++page) {
            const qsizetype first = page * names.size() / count;
            const QStringList part = names.sliced(first, (page + 1) * names.size() / count - first);
            auto* menu = new QMenu(escaped(tr("%1 to %2").arg(part.first(), part.last())), this);
            for (const QString& name : part)
                menu->addAction(rows_[static_cast<size_t>(pagedNames_.indexOf(name))].get());
            insertMenu(endOfRows_, pages_.emplace_back(menu).get());
        }
    } else if (std::ranges::equal(direct, direct_) || (isLong && isVisible())) {
        // Rows do not come and go under the pointer.
        return;
    }
    for (QAction* action : std::as_const(direct_))
        removeAction(action);
    direct_ = direct;
    insertActions(pages_.empty() ? endOfRows_ : pages_.front()->menuAction(), direct_);
}

void TrayMenu::offerSignIns()
{
    QStringList names;
    for (const EntryStatus& entry : model_.status().entries) {
        if (entry.health.state == State::NeedsLogin && names.size() < maxSignIns)
            names += entry.name;
    }
    if (std::exchange(awaitingSignIn_, names) == names)
        return;
    signIns_.clear();
    for (const QString& name : std::as_const(names)) {
        QAction* action =
            signIns_.emplace_back(std::make_unique<QAction>(escaped(tr("Sign in to %1").arg(name)))).get();
        action->setMenuRole(QAction::NoRole);
        connect(action, &QAction::triggered, this, [this, name] { emit signInRequested(name); });
        insertAction(retry_, action);
    }
}

void TrayMenu::findClients()
{
    inBackground(this, clients::detectedClients, [this](const std::vector<const clients::Client*>& detected) {
        qsizetype row = 0;
        for (const clients::Client& client : clients::clientTable())
            install_->actions().at(row++)->setVisible(std::ranges::count(detected, &client) > 0);
    });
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
    // The context is not the menu, because QMenu cuts every connection to itself from an action that it removes.
    connect(action, &QAction::triggered, action, [this, row](bool checked) {
        model_.setEnabled(model_.at(row).name, checked);
        // The click has moved the check mark, which only a status may do.
        refresh();
    });
}

} // namespace bk::ui
