#include "tests/ui/UiFixture.h"

#include "base/platform/Paths.h"
#include "base/settings/Settings.h"
#include "ui/Background.h"

#include <QAbstractButton>
#include <QLabel>
#include <QMenu>
#include <QSignalSpy>
#include <QTabWidget>
#include <QTest>

namespace bk::test {

OwnWorld::OwnWorld()
{
    qputenv("HOME", QFile::encodeName(environment.value("HOME")));
}

OwnWorld::~OwnWorld()
{
    ui::backgroundQueue().waitForDone();
    qputenv("HOME", previous_);
}

UiFixture::UiFixture()
{
    const auto obey = [this](const control::Packet& packet) {
        if (const auto* order = std::get_if<control::Order>(&packet)) {
            if (order->verb == control::Verb::Retry)
                orders += "retry " + order->entry;
            else if (order->verb == control::Verb::Reload)
                orders += "reload";
            else if (order->verb == control::Verb::Restart)
                orders += (order->isImmediate ? "restart --now " : "restart ") + order->entry;
            channel_->send(control::Done());
        }
    };
    listener_ =
        LocalListener::listen(paths::controlSocket(), [this, obey](std::unique_ptr<Stream> stream) {
            channel_ = std::make_unique<control::Channel>(std::move(stream), control::Hello{control::Role::Supervisor});
            QObject::connect(channel_.get(), &control::Channel::received, obey);
        }).value();
    QVERIFY(observer.attach());
    QVERIFY(eventually([this] { return channel_ != nullptr; }));
    report({});
}

void UiFixture::report(std::vector<EntryStatus> entries)
{
    reportStatus({.entries = std::move(entries)});
}

void UiFixture::reportStatus(Status status)
{
    QSignalSpy changed(&model, &ui::EntryModel::changed);
    status.supervisorPid = QCoreApplication::applicationPid();
    channel_->send(status);
    QVERIFY(changed.wait());
}

EntryStatus entryIn(State state, const QString& name, const QString& lastError)
{
    return {{.health = {.state = state, .lastError = lastError}}, name, "http://localhost/mcp", state != State::Off};
}

EntryStatus outage(const QString& name, Duration retryIn)
{
    EntryStatus entry = entryIn(State::Reconnecting, name, "connection refused");
    entry.health.attempt = 3;
    entry.health.buffered = 4;
    entry.health.retryAt = systemClock().now() + retryIn;
    return entry;
}

Result<> saveEntry(const QString& name)
{
    return updateSettings([&](Settings& settings) { return settings.add({.name = name, .command = {"server"}}); });
}

bool isSavedAsEnabled(const QString& name)
{
    ui::backgroundQueue().waitForDone();
    return loadEntry(name).value().enabled;
}

QAction* actionIn(const QMenu& menu, const QString& text)
{
    for (QAction* action : menu.actions()) {
        if (action->isVisible() && action->text().remove('&').startsWith(text))
            return action;
    }
    return nullptr;
}

QAbstractButton* buttonIn(const QWidget& window, const QString& text)
{
    for (auto* button : window.findChildren<QAbstractButton*>()) {
        if (button->isVisibleTo(&window) && button->text().remove('&').startsWith(text))
            return button;
    }
    return nullptr;
}

void openTab(const QWidget& window, const QString& text)
{
    auto* tabs = viewNamed<QTabWidget>(window, "Details");
    for (int tab = 0; tab < tabs->count(); ++tab) {
        if (tabs->tabText(tab).remove('&') == text)
            tabs->setCurrentIndex(tab);
    }
}

QString labelsIn(const QWidget& window)
{
    QStringList texts;
    for (const auto* label : window.findChildren<QLabel*>()) {
        if (label->isVisibleTo(&window))
            texts += label->text();
    }
    return texts.join('\n');
}

} // namespace bk::test
