#include "ui/Window.h"

#include "ui/EntryDelegate.h"
#include "ui/StateIcon.h"

#include <QBoxLayout>
#include <QShortcut>

namespace bk::ui {
namespace {

enum Page { BlankPage, EmptyPage, EntriesPage };

} // namespace

Window::Window(EntryModel& model) : model_(model), countdown_(model)
{
    setWindowTitle(tr("Bridgekeeper"));
    notice_->setObjectName("problem");
    pages_->insertWidget(BlankPage, new QWidget);
    pages_->insertWidget(EmptyPage, makeEmptyPage());
    pages_->insertWidget(EntriesPage, makeEntriesPage());

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(16, 14, 16, 16);
    layout->setSpacing(14);
    layout->addLayout(makeHeader());
    layout->addWidget(notice_);
    layout->addWidget(pages_, 1);
    resize(fontMetrics().averageCharWidth() * 140, fontMetrics().height() * 28);

    new QShortcut(QKeySequence::New, this, this, &Window::addRequested);
    new QShortcut(QKeySequence::Close, this, this, &Window::close);
    new QShortcut(QKeySequence(tr("Ctrl+Q")), this, this, &Window::quitRequested);
    connect(&model, &EntryModel::changed, this, &Window::refresh);
    connect(&model, &EntryModel::succeeded, this, [this] { showProblem({}); });
    connect(&countdown_, &Countdown::ticked, list_->viewport(), qOverload<>(&QWidget::update));
    refresh();
}

void Window::showProblem(const QString& problem)
{
    problem_ = problem;
    refresh();
}

void Window::showEvent(QShowEvent* /*event*/)
{
    countdown_.setVisible(true);
}

void Window::hideEvent(QHideEvent* /*event*/)
{
    countdown_.setVisible(false);
}

QLayout* Window::makeHeader()
{
    auto* add = new QPushButton(tr("&Add server…"));
    auto* quit = new QPushButton(tr("&Quit"));
    connect(add, &QPushButton::clicked, this, &Window::addRequested);
    connect(quit, &QPushButton::clicked, this, &Window::quitRequested);
    auto* header = new QHBoxLayout;
    header->setSpacing(6);
    header->addWidget(headline_, 1);
    header->addWidget(add);
    header->addWidget(quit);
    return header;
}

QWidget* Window::makeEmptyPage() const
{
    auto* picture = new QLabel;
    picture->setPixmap(applicationIcon().pixmap(64));
    QLabel* title = headingLabel(tr("Keep your MCP servers connected"));
    QLabel* advice = hintLabel(tr("Add a server by its URL or its command line, then install it in Claude Desktop.\n"
                                  "When the server restarts, your client stays connected."));
    auto* add = new QPushButton(tr("Add your &first server…"));
    connect(add, &QPushButton::clicked, this, &Window::addRequested);

    auto* page = new QWidget;
    page->setFocusProxy(add);
    auto* layout = new QVBoxLayout(page);
    layout->setSpacing(12);
    layout->addStretch(2);
    for (QLabel* label : {picture, title, advice}) {
        label->setAlignment(Qt::AlignCenter);
        layout->addWidget(label);
    }
    layout->addWidget(add, 0, Qt::AlignCenter);
    layout->addStretch(3);
    return page;
}

QWidget* Window::makeEntriesPage()
{
    list_->setAccessibleName(tr("Servers"));
    list_->setAccessibleDescription(tr("Space switches the selected server on or off"));
    list_->setModel(&model_);
    list_->setItemDelegate(new EntryDelegate(model_, list_));
    list_->setUniformItemSizes(true);
    list_->setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    connect(list_->selectionModel(), &QItemSelectionModel::currentChanged, this, &Window::showSelected);
    connect(details_, &EntryDetails::retryRequested, &model_, &EntryModel::retry);
    connect(details_, &EntryDetails::installRequested, this, &Window::installRequested);

    auto* page = new QWidget;
    page->setFocusProxy(list_);
    auto* layout = new QHBoxLayout(page);
    layout->setContentsMargins({});
    layout->setSpacing(16);
    layout->addWidget(list_, 4);
    layout->addWidget(details_, 3);
    return page;
}

void Window::refresh()
{
    const Status& status = model_.status();
    headline_->setText(model_.headline());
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
