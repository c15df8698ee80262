#include "ui/AddDialog.h"

#include "base/platform/Log.h"
#include "base/settings/Settings.h"
#include "manage/adoption/Description.h"
#include "ui/Background.h"
#include "ui/Phrases.h"

#include <QPushButton>

namespace bk::ui {
namespace {

QString describeTools(const QStringList& names)
{
    constexpr qsizetype maxListLength = 240;
    if (names.isEmpty())
        return AddDialog::tr("Connected. The server has no tools.");
    const QString list = log::excerpt(names.join(", "), maxListLength);
    return names.size() == 1 ? AddDialog::tr("Connected. It has one tool: %1").arg(list)
                             : AddDialog::tr("Connected. It has %1 tools: %2").arg(names.size()).arg(list);
}

/// Takes over only what the user changed, so that what others saved in the meantime survives.
Result<> applyEdit(const Entry& before, const Entry& after, Entry& saved)
{
    if (targetText(before) != targetText(after)) {
        saved.url = after.url;
        saved.command = after.command;
        saved.manifest = after.manifest;
    }
    for (const Option& option : optionTable()) {
        if (option.values(before.options) != option.values(after.options))
            std::visit([&](auto field) { saved.options.*field = after.options.*field; }, option.field);
    }
    return saved.check();
}

Result<> addAll(const std::vector<Entry>& entries, Settings& settings)
{
    for (const Entry& entry : entries) {
        if (auto added = settings.add(entry); !added)
            return added;
    }
    return {};
}

} // namespace

AddDialog::AddDialog(EntryModel& model, QWidget* parent) : QDialog(parent), model_(model)
{
    setWindowTitle(tr("Add server"));
    layOut();
    target_->installEventFilter(this);
    connect(target_, &QPlainTextEdit::textChanged, this, &AddDialog::followTarget);
    connect(name_, &QLineEdit::textChanged, this, [this] {
        // A name has no bearing on the connection.
        if (stage_ == Stage::Untested)
            enter(Stage::Untested);
    });
    connect(options_, &OptionForm::changed, this, &AddDialog::forgetTests);
    connect(more_, &QToolButton::toggled, this, &AddDialog::showOptions);
    connect(reveal_, &QCheckBox::toggled, this, &AddDialog::setRevealed);
    connect(saveAnyway_, &QPushButton::clicked, this, &AddDialog::save);
    followTarget();
    showOptions(false);
    target_->setFocus();
}

AddDialog::AddDialog(EntryModel& model, const QString& name, QWidget* parent) : AddDialog(model, parent)
{
    setWindowTitle(tr("Edit server"));
    name_->setText(name);
    // Clients' configs refer to the entry by its name.
    name_->setReadOnly(true);
    enter(Stage::Loading);
    inBackground(
        this, [name] { return loadEntry(name); },
        [this](const Result<Entry>& entry) { entry ? beginEditing(*entry) : enter(Stage::Loading, entry.error()); });
}

void AddDialog::accept()
{
    stage_ == Stage::Passed ? save() : test();
}

void AddDialog::reject()
{
    if (stage_ == Stage::Saving)
        return;
    tests_.clear();
    QDialog::reject();
}

void AddDialog::beginEditing(const Entry& entry)
{
    original_ = entry;
    options_->fill(entry.options);
    target_->setPlainText(targetText(entry));
    reveal_->show();
    setRevealed(false);
    more_->setChecked(entry.options != Options());
    (target_->isHidden() ? static_cast<QWidget*>(reveal_) : target_)->setFocus();
}

void AddDialog::setRevealed(bool revealed)
{
    options_->setRevealed(revealed);
    bool hidesTarget = false;
    if (typed_ && typed_->size() == 1 && typed_->front().entry) {
        const Entry& entry = *typed_->front().entry;
        maskedTarget_->setText(
            adoption::describe({.url = entry.url, .command = entry.command, .manifest = entry.manifest}));
        maskedTarget_->setCursorPosition(0);
        const QString whole = entry.kind() == Kind::Local ? entry.command.join(' ') : entry.url;
        hidesTarget = !revealed && !maskedTarget_->text().startsWith(whole);
    }
    form_->setRowVisible(target_, !hidesTarget);
    form_->setRowVisible(maskedTarget_, hidesTarget);
    hint_->setText(hint());
    fitContent();
}

void AddDialog::followTarget()
{
    tests_.clear();
    const QString text = target_->toPlainText();
    if (original_ && text == targetText(*original_))
        typed_ = {
            {.entry = Entry{.url = original_->url, .command = original_->command, .manifest = original_->manifest}}};
    else
        typed_ = readTarget(text, takenNames());
    if (original_ && typed_ && typed_->size() > 1)
        typed_ = fail(tr("the snippet has several servers, and an entry is one"));

    const bool isOne = typed_ && typed_->size() == 1 && typed_->front().entry;
    if (isOne)
        options_->setKind(typed_->front().entry->kind());
    if (!original_ && (name_->text().isEmpty() || name_->text() == suggestion_)) {
        suggestion_ = isOne ? typed_->front().name : QString();
        name_->setText(suggestion_);
    }
    listServers();
    const int lines = std::clamp(target_->blockCount(), 2, 9);
    target_->setFixedHeight(fontMetrics().lineSpacing() * (lines + 1));
    hint_->setText(hint());
    enter(Stage::Untested);
}

void AddDialog::listServers()
{
    rows_.clear();
    list_->clear();
    const bool areSeveral = typed_ && typed_->size() > 1;
    list_->setVisible(areSeveral);
    form_->setRowVisible(name_, !areSeveral);
    more_->setVisible(!areSeveral);
    if (!areSeveral)
        return;
    more_->setChecked(false);
    for (const auto& [name, entry] : *typed_) {
        auto* row = new ServerRow(name, entry ? adoption::describe(*entry) : tr("Skipped: %1").arg(entry.error()));
        if (!entry)
            row->exclude();
        connect(row, &ServerRow::choiceChanged, this, &AddDialog::forgetTests);
        list_->add(rows_.emplace_back(row));
    }
}

QStringList AddDialog::takenNames() const
{
    QStringList names;
    std::ranges::transform(model_.status().entries, std::back_inserter(names), &EntryStatus::name);
    return names;
}

QString AddDialog::hint() const
{
    if (!maskedTarget_->isHidden())
        return tr("Part of this is hidden. Show the secrets to change it.");
    if (!rows_.empty())
        return tr("A snippet with %1 servers. Choose the ones to add.").arg(rows_.size());
    if (!typed_ || typed_->empty() || !typed_->front().entry)
        return tr("A URL, a command line, a manifest, or a pasted mcpServers snippet.");
    switch (typed_->front().entry->kind()) {
    case Kind::Bridge: return tr("An HTTP server. Its headers are under More options.");
    case Kind::Local: return tr("A local server. The test starts it, and stops it again.");
    case Kind::Adapter: return tr("A JSON-RPC service, offered as MCP tools.");
    }
    Q_UNREACHABLE();
}

Result<std::vector<AddDialog::Draft>> AddDialog::drafts()
{
    if (!typed_)
        return fail(typed_.error());
    std::vector<Draft> drafts;
    if (typed_->size() == 1)
        return singleEntry().transform([](const Entry& entry) { return std::vector<Draft>{{entry}}; });
    for (size_t index = 0; index < rows_.size(); ++index) {
        if (rows_[index]->isChosen())
            drafts.push_back({*typed_->at(index).entry, rows_[index]});
    }
    if (drafts.empty())
        return fail(tr("choose at least one server"));
    return drafts;
}

Result<Entry> AddDialog::singleEntry()
{
    Result<Entry> entry = typed_->front().entry;
    if (!entry)
        return entry;
    const auto options = options_->read(entry->options);
    if (!options) {
        more_->setChecked(true);
        scroller_->ensureWidgetVisible(options_->focusWidget());
        return fail(options.error());
    }
    entry->name = name_->text().trimmed();
    entry->options = *options;
    if (!original_ || entry->command != original_->command)
        entry->command = withAbsolutePaths(entry->command, options->folder);
    if (!original_ && takenNames().contains(entry->name))
        return fail(tr("an entry named '%1' exists already; choose another name").arg(entry->name));
    return entry->check().and_then([&] { return checkEntryName(entry->name); }).and_then([&] { return entry; });
}

void AddDialog::test()
{
    forgetTests();
    const auto chosen = drafts();
    if (!chosen)
        return enter(Stage::Untested, chosen.error());
    testsPending_ = static_cast<int>(chosen->size());
    testsFailed_ = 0;
    enter(Stage::Testing, tr("Connecting… A first start through npx or uvx can take half a minute."));
    const auto showPage = [this](const QUrl& page) { enter(Stage::Testing, signInAdvice(page)); };
    for (const Draft& draft : *chosen) {
        if (draft.row != nullptr)
            draft.row->setNote(tr("Connecting…"), State::Starting);
        tests_.push_back(std::make_unique<ConnectionTest>(draft.entry, showPage,
                                                          std::bind_front(&AddDialog::onTested, this, draft.row)));
    }
}

void AddDialog::onTested(ServerRow* row, const Result<QStringList>& tools)
{
    QString message = tools ? describeTools(*tools) : tr("The test failed: %1").arg(tools.error());
    testsFailed_ += tools ? 0 : 1;
    if (row != nullptr) {
        row->setNote(message, tools ? State::Connected : State::Failed);
        message = testsFailed_ == 0 ? tr("Every chosen server works.")
                                    : tr("%1 of the chosen servers failed the test.").arg(testsFailed_);
    }
    if (--testsPending_ == 0)
        enter(testsFailed_ == 0 ? Stage::Passed : Stage::Failed, message);
}

void AddDialog::save()
{
    forgetTests();
    const auto chosen = drafts();
    if (!chosen)
        return enter(Stage::Untested, chosen.error());
    std::vector<Entry> entries;
    std::ranges::transform(*chosen, std::back_inserter(entries), &Draft::entry);
    enter(Stage::Saving);
    const auto write = [entries, before = original_] {
        return before ? updateEntry(before->name, std::bind_front(applyEdit, *before, entries.front()))
                      : updateSettings(std::bind_front(addAll, entries));
    };
    inBackground(this, write, [this](const Result<>& saved) {
        enter(Stage::Untested, saved ? QString() : saved.error());
        if (!saved)
            return;
        model_.announceSettings();
        QDialog::accept();
    });
}

void AddDialog::forgetTests()
{
    tests_.clear();
    for (ServerRow* row : rows_)
        row->setNote({}, State::Idle);
    enter(Stage::Untested);
}

} // namespace bk::ui
