#include "base/platform/LoginShell.h"

#include "base/platform/Environment.h"
#include "base/platform/Log.h"
#include "base/platform/Time.h"
#include "base/platform/posix/Keeper.h"
#include "base/platform/posix/Posix.h"

#include <QDir>
#include <QProcess>
#include <QRegularExpression>
#include <QTimer>

#include <pwd.h>

#include <csignal>

namespace bk {
namespace {

/// Start-up files may print anything, so the output that we want stands between marks.
constexpr const char* mark = "--bridgekeeper--\n";
constexpr const char* script = "echo --bridgekeeper--; /usr/bin/env -0; echo --bridgekeeper--; ";

QProcessEnvironment minimalEnvironment()
{
    QProcessEnvironment environment = posix::loginDefaults();
    environment.insert("HOME", QDir::homePath());
    environment.insert("PATH", qEnvironmentVariable("PATH", environment.value("PATH")));
    const passwd* user = ::getpwuid(::getuid());
    environment.insert("SHELL", qEnvironmentVariable("SHELL", user != nullptr ? user->pw_shell : "/bin/sh"));
    if (user != nullptr) {
        environment.insert("USER", user->pw_name);
        environment.insert("LOGNAME", user->pw_name);
    }
    return environment;
}

QProcessEnvironment parseEnvironment(const QByteArray& output, const QProcessEnvironment& environment)
{
    const QStringList parts = QString::fromUtf8(output).split(mark);
    if (parts.size() < 3)
        return environment;
    // The shell's values override the session's. systemd quotes unusual values as $'...', and we need none of those.
    const QStringList session = parts[2].split('\n').filter(QRegularExpression(R"(\A\w+=(?!\$'))"));
    return withAssignments(environment, session + parts[1].split(QChar(0)));
}

} // namespace

void askLoginEnvironment(QObject* context, const std::function<void(const QProcessEnvironment&)>& done)
{
    const QProcessEnvironment minimal = minimalEnvironment();
    auto* shell = new QProcess(context);
    shell->setProcessEnvironment(minimal);
    shell->setWorkingDirectory("/");
    shell->setStandardInputFile(QProcess::nullDevice());
    shell->setStandardErrorFile(QProcess::nullDevice());
    const auto keeper = std::make_shared<Keeper>(Keeper::Grace::None);
    if (const auto kept = keeper->start(); !kept)
        qCWarning(lcBridge).noquote() << kept.error();
    // In a session of its own, an interactive shell cannot take over our terminal. The keeper lives as long as `shell`.
    shell->setChildProcessModifier([keeper] {
        keeper->watchOwnGroup();
        posix::restoreInChild();
    });
    QObject::connect(
        shell, &QProcess::stateChanged, context,
        [shell, minimal, done](QProcess::ProcessState state) {
            if (state != QProcess::NotRunning)
                return;
            shell->deleteLater();
            done(parseEnvironment(shell->readAllStandardOutput(), minimal));
        },
        Qt::QueuedConnection);
    QTimer::singleShot(15s, shell, [shell] {
        if (shell->processId() > 0)
            ::kill(static_cast<pid_t>(-shell->processId()), SIGKILL);
    });
    // Version managers such as nvm are set up in the files of interactive shells.
    shell->start(minimal.value("SHELL"), {"-i", "-l", "-c", QString(script) + posix::sessionVariablesCommand()});
}

} // namespace bk
