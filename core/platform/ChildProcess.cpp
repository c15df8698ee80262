#include "platform/ChildProcess.h"

#include "platform/LoginShell.h"

#include <QDir>
#include <QStandardPaths>

namespace bk {
namespace {

/// In case the keeper is killed while it works.
constexpr Duration lastResort = 4500ms;

} // namespace

Result<QString> ChildProcess::Recipe::findProgram() const
{
    if (!folder.isEmpty() && !QFileInfo(folder).isDir())
        return fail(QString("its folder %1 does not exist; change it with --cwd").arg(folder));
    const QString& name = command.first();
    if (name.contains('/')) {
        const QFileInfo file(QDir(folder).absoluteFilePath(name));
        if (file.isFile() && file.isExecutable())
            return file.filePath();
        return fail(QString("the command %1 %2")
                        .arg(file.filePath(),
                             file.exists() ? "is not executable; check its mode" : "does not exist; check its path"));
    }
    const QStringList folders = environment.value("PATH").split(QDir::listSeparator(), Qt::SkipEmptyParts);
    if (QString found = folders.isEmpty() ? QString() : QStandardPaths::findExecutable(name, folders); !found.isEmpty())
        return found;
    return fail(QString("the command %1 is not on PATH, nor on the login shell's; install it, or give its full path")
                    .arg(name));
}

void ChildProcess::Recipe::addPathOf(const QProcessEnvironment& login)
{
    QStringList folders = (login.value("PATH") + QDir::listSeparator() + environment.value("PATH"))
                              .split(QDir::listSeparator(), Qt::SkipEmptyParts);
    folders.removeDuplicates();
    environment.insert("PATH", folders.join(QDir::listSeparator()));
}

void ChildProcess::start()
{
    const auto program = recipe_.findProgram();
    const bool needsShell = program ? wantsLoginPath_ && !hasLoginPath_ : !recipe_.command.first().contains('/');
    if (!needsShell)
        return spawn(program);
    shellQuery_ = std::make_unique<QObject>();
    askLoginEnvironment(shellQuery_.get(), [this](const QProcessEnvironment& login) {
        shellQuery_.release()->deleteLater();
        recipe_.addPathOf(login);
        hasLoginPath_ = true;
        spawn(recipe_.findProgram());
    });
}

void ChildProcess::stop()
{
    shellQuery_.reset();
    keeper_.reset();
    if (isRunning())
        killTimer_.ensureStartedIn(lastResort);
}

std::optional<qint64> ChildProcess::pid() const
{
    return isRunning() && group_ > 0 ? std::optional(group_) : std::nullopt;
}

} // namespace bk
