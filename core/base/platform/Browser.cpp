#include "base/platform/Browser.h"

#include "base/platform/LoginShell.h"
#include "base/platform/Native.h"
#include "base/platform/Program.h"

#include <QDir>
#include <QStandardPaths>
#include <QTimer>

namespace bk {
namespace {

/// By convention BROWSER lists commands between colons, in which %s stands for the URL.
QList<QStringList> browserCommands(const QProcessEnvironment& environment)
{
    QList<QStringList> commands;
    for (const QString& choice : environment.value("BROWSER").split(QDir::listSeparator(), Qt::SkipEmptyParts))
        commands << (QFileInfo(choice).isFile() ? QStringList{choice} : QProcess::splitCommand(choice));
    return commands + native::desktopOpeners(environment);
}

Result<> startBrowser(const QUrl& url, const QProcessEnvironment& environment)
{
    const QString address = url.toString(QUrl::FullyEncoded);
    const QStringList folders = environment.value("PATH", "/usr/local/bin:/usr/bin:/bin").split(QDir::listSeparator());
    for (QStringList command : browserCommands(environment)) {
        const QString program = QStandardPaths::findExecutable(command.value(0), folders);
        if (program.isEmpty())
            continue;
        command.removeFirst();
        if (command.filter("%s").isEmpty())
            command << "%s";
        return program::startDetached(QStringList{program} + command.replaceInStrings("%s", address), environment);
    }
    return fail("no browser was found; set BROWSER to one, or open the address yourself");
}

} // namespace

void openInBrowser(const QUrl& url, QObject* context, const Completion<>& done)
{
    QTimer::singleShot(0, context, [url, context, done] {
        if (!url.isValid() || url.host().isEmpty() || (url.scheme() != "http" && url.scheme() != "https")) {
            done(fail("only an http or https address is opened in a browser"));
            return;
        }
        const QProcessEnvironment own = QProcessEnvironment::systemEnvironment();
        if (!browserCommands(own).isEmpty()) {
            if (const auto started = startBrowser(url, own); started) {
                done(started);
                return;
            }
        }
        askLoginEnvironment(context, [url, own, done](const QProcessEnvironment& login) {
            QProcessEnvironment environment = own;
            environment.insert(login);
            done(startBrowser(url, environment));
        });
    });
}

} // namespace bk
