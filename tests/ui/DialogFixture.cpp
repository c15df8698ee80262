#include "tests/ui/DialogFixture.h"

#include "base/settings/Settings.h"
#include "ui/Background.h"

#include <QAbstractButton>
#include <QDialog>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QTest>

namespace bk::test {
namespace {

/// Any variable may lead to a real client or its config, so the whole environment is replaced.
void replaceEnvironment(const QProcessEnvironment& environment)
{
    for (const QString& name : QProcessEnvironment::systemEnvironment().keys())
        qunsetenv(qPrintable(name));
    for (const QString& name : environment.keys())
        qputenv(qPrintable(name), environment.value(name).toLocal8Bit());
}

} // namespace

DialogFixture::DialogFixture()
{
    QProcessEnvironment own = home.environment;
    own.insert("PATH", home.pathOf("bin"));
    replaceEnvironment(own);
    home.start({"supervise"});
    QVERIFY(eventually([this] { return static_cast<bool>(observer.attach()); }));
    QVERIFY(eventually([this] { return model.hasSupervisor(); }));
}

DialogFixture::~DialogFixture()
{
    ui::backgroundQueue().waitForDone();
    replaceEnvironment(previous_);
}

void DialogFixture::save(const QJsonObject& entry)
{
    const int before = model.rowCount();
    QVERIFY(updateSettings([&entry](Settings& settings) { return settings.add(Entry::fromJson(entry).value()); }));
    observer.order({control::Verb::Reload});
    QVERIFY(eventually([&] { return model.rowCount() > before; }));
}

const clients::Client& clientOf(const char* id)
{
    return *clients::findClient(id).value();
}

void fillIn(const QDialog& dialog, const char* field, const QString& text)
{
    if (auto* lines = dialog.findChild<QPlainTextEdit*>(field))
        lines->setPlainText(text);
    else
        dialog.findChild<QLineEdit*>(field)->setText(text);
}

bool press(const QDialog& dialog, const QString& button)
{
    const auto isReady = [&] { return buttonIn(dialog, button) != nullptr && buttonIn(dialog, button)->isEnabled(); };
    if (!eventually(isReady)) {
        qWarning().noquote() << labelsIn(dialog);
        return false;
    }
    buttonIn(dialog, button)->click();
    return true;
}

bool shows(const QDialog& dialog, const QString& text)
{
    const bool isShown = eventually([&] { return labelsIn(dialog).contains(text); });
    if (!isShown)
        qWarning().noquote() << labelsIn(dialog);
    return isShown;
}

bool isAccepted(const QDialog& dialog)
{
    return eventually([&dialog] { return dialog.result() == QDialog::Accepted; });
}

} // namespace bk::test
