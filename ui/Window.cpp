#include "ui/Window.h"

#include "ui/StateIcon.h"
#include "ui/TrayMenu.h"

#include <QBoxLayout>
#include <QScreen>
#include <QShortcut>

namespace bk::ui {
namespace {

enum Page { BlankPage, EmptyPage, EntriesPage };

} // namespace

Window::Window(EntryModel& model) : model_(model), countdown_(model)
{
    setWindowTitle(tr("Bridgekeeper"));
    notice_->setObjectName("problem");
    advice_->setTint(colourOf(State::Starting));
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(makeHeader());
    pages_->insertWidget(BlankPage, new QWidget);
    pages_->insertWidget(EmptyPage, makeEmptyPage());
    pages_->insertWidget(EntriesPage, makeEntriesPage());

    layout->setContentsMargins(16, 14, 16, 16);
    layout->setSpacing(14);
    layout->addWidget(notice_);
    layout->addWidget(advice_);
    layout->addWidget(pages_, 1);
    resize((QSize(78, 42) * fontMetrics().height()).boundedTo(screen()->availableSize() * 0.9));

    new QShortcut(QKeySequence::New, this, this, &Window::addRequested);
    new QShortcut(QKeySequence::Close, this, this, &Window::close);
    new QShortcut(QKeySequence(tr("Ctrl+Q")), this, this, &Window::quitRequested);
    connect(&model, &EntryModel::changed, this, &Window::refresh);
    connect(&model, &EntryModel::succeeded, this, [this](const QString& advice) {
        showProblem({});
        advice_->display(advice);
    });
    connect(&countdown_, &Countdown::ticked, list_->viewport(), qOverload<>(&QWidget::update));
    refresh();
}

void Window::showProblem(const QString& problem)
{
    problem_ = problem;
    advice_->hide();
    refresh();
}

void Window::select(const QString& name)
{
    for (int row = 0; row < model_.rowCount(); ++row) {
        if (model_.at(row).name == name)
            list_->setCurrentIndex(model_.index(row));
    }
}

void Window::showEvent(QShowEvent* /*event*/)
{
    countdown_.setVisible(true);
}

void Window::hideEvent(QHideEvent* /*event*/)
{
    countdown_.setVisible(false);
    advice_->hide();
}

QLayout* Window::makeHeader()
{
    auto* add = new QPushButton(tr("&Add server…"));
    auto* more = new QPushButton(tr("&More"));
    auto* menu = new QMenu(more);
    menu->addAction(tr("I&mport from clients…"), this, &Window::importRequested);
    addAutostartAction(*menu, model_);
    menu->addSeparator();
    menu->addAction(tr("&Quit"), this, &Window::quitRequested);
    more->setMenu(menu);
    connect(add, &QPushButton::clicked, this, &Window::addRequested);
    connect(pause_, &QPushButton::clicked, this, [this] { model_.setPaused(!model_.status().paused); });
    auto* header = new QHBoxLayout;
    header->setSpacing(6);
    header->addWidget(headline_, 1);
    header->addWidget(add);
    header->addWidget(pause_);
    header->addWidget(more);
    return header;
}

QWidget* Window::makeEmptyPage() const
{
    auto* picture = new QLabel;
    picture->setPixmap(applicationIcon().pixmap(64));
    QLabel* title = headingLabel(tr("Keep your MCP servers connected"));
    QLabel* advice =
        hintLabel(tr("Import the servers that your clients already have, or add one by its URL or command line.\n"
                     "When the server restarts, your client stays connected."));
    auto* add = new QPushButton(tr("Add your &first server…"));
    connect(add, &QPushButton::clicked, this, &Window::addRequested);
    auto* adopt = new QPushButton(tr("&Import from clients…"));
    connect(adopt, &QPushButton::clicked, this, &Window::importRequested);
    auto* buttons = new QHBoxLayout;
    buttons->addStretch();
    buttons->addWidget(adopt);
    buttons->addWidget(add);
    buttons->addStretch();

    auto* page = new QWidget;
    page->setFocusProxy(adopt);
    auto* layout = new QVBoxLayout(page);
    layout->setSpacing(12);
    layout->addStretch(2);
    for (QLabel* label : {picture, title, advice}) {
        label->setAlignment(Qt::AlignCenter);
        layout->addWidget(label);
    }
    layout->addLayout(buttons);
    layout->addStretch(3);
    return page;
}

QWidget* Window::makeEntriesPage()
{
    list_->setAccessibleName(tr("Servers"));
    list_->setAccessibleDescription(tr("Space switches the selected server on or off"));
    list_->setMinimumWidth(fontMetrics().height() * 14);
    connect(list_->selectionModel(), &QItemSelectionModel::currentChanged, this, &Window::showSelected);
    connect(details_, &EntryDetails::editRequested, this, &Window::editRequested);
    connect(details_, &EntryDetails::installRequested, this, &Window::installRequested);

    auto* page = new QWidget;
    page->setFocusProxy(list_);
    auto* layout = new QHBoxLayout(page);
    layout->setContentsMargins({});
    layout->setSpacing(16);
    layout->addWidget(list_, 7);
    layout->addWidget(details_, 10);
    return page;
}

void Window::refresh()
{
    const Status& status = model_.status();
    headline_->setText(model_.headline());
    pause_->setText(status.paused ? tr("Res&ume all") : tr("Pa&use all"));
    pause_->setVisible(status.paused || !status.entries.empty());
    if (!std::exchange(hadSupervisor_, model_.hasSupervisor()) && model_.hasSupervisor())
        problem_.clear();
    notice_->display(status.settingsError.isEmpty() ? problem_ : status.settingsError);

    const bool healthy = model_.hasSupervisor() && status.settingsError.isEmpty();
    const Page page = !status.entries.empty() ? EntriesPage : healthy ? EmptyPage : BlankPage;
    if (pages_->currentIndex() != page) {
        pages_->setCurrentIndex(page);
        pages_->currentWidget()->setFocus();
    }
    if (!list_->selectionModel()->hasSelection())
        list_->setCurrentIndex(model_.index(std::max(list_->currentIndex().row(), 0)));
    showSelected();
}

void Window::showSelected()
{
    if (const QModelIndex current = list_->currentIndex(); current.isValid())
        details_->display(model_.at(current.row()));
}

} // namespace bk::ui
