// `logs`: prints an entry's log, and follows it across rotations.
#include "app/cli/ServerText.h"
#include "app/commands/Commands.h"
#include "base/platform/Log.h"
#include "base/platform/Paths.h"
#include "base/settings/Settings.h"

#include <QFileInfo>
#include <QTimer>

#include <cstdio>

namespace bk::cli {
namespace {

constexpr Parameter followFlag{"-f,--follow", "Keep printing as the log grows", Parameter::Takes::Nothing};

/// A server's output is in the log, so control characters must not reach the terminal.
void printRestOf(QFile& file)
{
    const QString text = inert(QString::fromUtf8(file.readAll()));
    if (!text.isEmpty())
        print(text.endsWith('\n') ? text.chopped(1) : text);
}

/// Prints what is new. The file stays open between calls, so its last lines are still there after a rotation.
Result<> catchUp(QFile& file)
{
    if (file.isOpen()) {
        const bool rotated = QFileInfo(file.fileName()).size() < file.pos();
        printRestOf(file);
        if (!rotated)
            return {};
        file.close();
    }
    if (file.open(QIODevice::ReadOnly | QIODevice::Unbuffered))
        printRestOf(file);
    else if (file.exists())
        return fail(QString("cannot read %1: %2").arg(file.fileName(), file.errorString()));
    return {};
}

Exit runLogs(const Arguments& arguments)
{
    const QString name = arguments.value("NAME");
    QFile older(log::olderFile(paths::logFile(name)));
    QFile current(paths::logFile(name));
    const auto printed = loadEntry(name).and_then([&](const Entry&) { return catchUp(older); }).and_then([&] {
        return catchUp(current);
    });
    if (!printed)
        return refuse(printed.error());
    if (!arguments.has(followFlag.name)) {
        if (!older.isOpen() && !current.isOpen())
            warn(QString("\"%1\" has logged nothing yet").arg(name));
        return Exit::Done;
    }

    QTimer poll;
    poll.callOnTimeout([&current] {
        if (const auto followed = catchUp(current); !followed)
            leave(refuse(followed.error()));
        else if (std::ferror(stdout) != 0)
            leave(Exit::Done);
    });
    poll.start(100ms);
    return runEventLoop();
}

} // namespace

Command logsCommand()
{
    return {"logs", "Print an entry's log", {entryName, followFlag}, runLogs};
}

} // namespace bk::cli
