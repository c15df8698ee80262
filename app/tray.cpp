// `bridgekeeper-tray`: the tray icon and the window, and the Supervisor's host when no other process is.
#include "app/cli/Command.h"
#include "base/platform/Log.h"
#include "base/platform/Paths.h"
#include "base/platform/Program.h"
#include "ui/Desktop.h"
#include "ui/SingleInstance.h"
#include "ui/StateIcon.h"
#include "ui/SupervisorHost.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QDir>
#include <QPalette>

namespace {

using namespace bk;
using cli::Exit;

struct Launch {
    /// Set when the flags have been answered or refused, and nothing is left to do.
    std::optional<Exit> exit;
    bool opensWindow = false;
};

/// Runs before the QApplication exists, so that it needs no display.
Launch readFlags(int argc, char** argv)
{
    const QCoreApplication application(argc, argv);
    const QCommandLineOption help({"h", "help"}, "Print this help.");
    const QCommandLineOption version("version", "Print the version.");
    const QCommandLineOption home("home", "Keep settings, logs and caches in this folder (or set BRIDGEKEEPER_HOME).",
                                  "DIR");
    const QCommandLineOption window("window", "Open the window at start.");
    QCommandLineParser parser;
    parser.setApplicationDescription("Shows and switches the servers that Bridgekeeper keeps connected.");
    parser.addOptions({help, version, home, window});

    const bool parsed = parser.parse(QCoreApplication::arguments());
    if (!parsed || !parser.positionalArguments().isEmpty()) {
        const QString cause = parsed ? "the tray takes only flags." : parser.errorText();
        return {cli::refuse(cause + " See `bridgekeeper-tray --help`", Exit::Usage)};
    }
    if (parser.isSet(help) || parser.isSet(version)) {
        cli::print(parser.isSet(help) ? parser.helpText().trimmed()
                                      : QString("bridgekeeper-tray ") + program::version());
        return {Exit::Done};
    }
    const QString folder = parser.isSet(home) ? QDir(parser.value(home)).absolutePath() : paths::customHome();
    if (!folder.isEmpty())
        qputenv(paths::homeVariable, QFile::encodeName(folder));
    return {.opensWindow = parser.isSet(window)};
}

Exit runTray(const Launch& launch)
{
    const auto instance = ui::SingleInstance::claim();
    if (!instance)
        return cli::refuse(instance.error());
    if (*instance == nullptr) {
        cli::print("Bridgekeeper is running already; its window is now open.");
        return Exit::Done;
    }
    log::toFile(paths::supervisorLogFile());

    Observer observer;
    ui::SupervisorHost host(observer);
    ui::Desktop desktop(observer);
    QObject::connect(instance->get(), &ui::SingleInstance::launchedAgain, &desktop, &ui::Desktop::openWindow);
    QObject::connect(&desktop, &ui::Desktop::quitRequested, &host, &ui::SupervisorHost::quit);
    QObject::connect(&host, &ui::SupervisorHost::failed, &desktop, &ui::Desktop::showProblem);
    QObject::connect(&host, &ui::SupervisorHost::finished, &desktop, [&desktop](bool upgraded) {
        // After an upgrade behind a link, the new tray is beside the new `bridgekeeper`.
        const QFileInfo running(QCoreApplication::applicationFilePath());
        const QFileInfo linked(QFileInfo(program::path()).dir(), running.fileName());
        QStringList command{(linked.exists() ? linked : running).filePath()};
        if (desktop.window().isVisible())
            command += "--window";
        cli::leave(upgraded ? cli::refuse(program::replaceWith(command)) : Exit::Done);
    });
    program::onTermination([&host] { host.leave(); });
    if (launch.opensWindow)
        desktop.openWindow();
    desktop.welcomeOnce();
    return cli::runEventLoop();
}

} // namespace

int main(int argc, char** argv)
{
    const Launch launch = readFlags(argc, argv);
    if (launch.exit)
        return static_cast<int>(*launch.exit);
    // Qt aborts without one.
    if (!program::hasDisplay())
        return static_cast<int>(cli::refuse("there is no display; `bridgekeeper supervise` runs without one"));

    const QApplication application(argc, argv);
    program::prepare();
    // A relative path typed into a dialog must not depend on where the tray was started.
    QDir::setCurrent(paths::userHome());
    QApplication::setWindowIcon(ui::applicationIcon());
    // Qt 6.4 leaves placeholders black in KDE's dark themes. This grey reads on light and dark.
    QPalette palette;
    palette.setColor(QPalette::PlaceholderText, QColor(0x82878e));
    QApplication::setPalette(palette);
    QApplication::setQuitOnLastWindowClosed(false);
    return static_cast<int>(runTray(launch));
}
