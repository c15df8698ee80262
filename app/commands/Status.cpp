// `status`: what the Supervisor reports, as a table or as JSON.
#include "app/cli/Table.h"
#include "app/commands/Commands.h"
#include "app/commands/Orders.h"
#include "base/platform/Log.h"
#include "base/platform/Program.h"
#include "manage/doctor/Remedy.h"

#include <QJsonDocument>
#include <QTime>
#include <QTimer>

#include <cstdio>

namespace bk::cli {
namespace {

QString statusTable(const Status& status)
{
    std::vector<std::vector<Cell>> rows;
    QStringList problems;
    for (const EntryStatus& entry : status.entries) {
        rows.push_back({{entry.name},
                        {entry.summary(systemClock().now()), colourOf(entry.health.state)},
                        {QString::number(entry.clients)},
                        {entry.pid ? QString::number(*entry.pid) : "-"},
                        {QString::number(entry.restarts)},
                        {memoryText(entry.memoryBytes)},
                        {log::excerpt(entry.target), Colour::Dim}});
        if (entry.health.state > State::Connected && !entry.health.lastError.isEmpty())
            problems +=
                QString("%1: %2\n  %3").arg(entry.name, log::excerpt(entry.health.lastError), remedyFor(entry).text());
        for (const QString& client : entry.lostFrom)
            problems += QString("%1: the config of %2 has lost it\n  Put it back: %3")
                            .arg(entry.name, client, commandFor("repair", entry.name));
    }
    if (status.paused)
        problems += "Everything is paused; go on with `bridgekeeper resume`.";
    if (!status.settingsError.isEmpty())
        problems += status.settingsError;
    const QString text = status.entries.empty()
                             ? "There are no entries; create one with `bridgekeeper add`."
                             : table({"NAME", "STATE", "CLIENTS", "PID", "RESTARTS", "MEMORY", "SERVER"}, rows);
    return problems.isEmpty() ? text : text + "\n\n" + problems.join('\n');
}

Exit runStatus(const Arguments& arguments)
{
    Observer observer;
    observer.attach();
    if (const auto answered = awaitStatus(observer); !answered)
        return refuse(answered.error());
    if (!observer.isAttached())
        return noSupervisor();

    const bool watch = arguments.has("--watch");
    const bool redraws = watch && !arguments.has("--json") && program::printsToTerminal();
    QTimer countdown;
    const auto show = [&] {
        Status status = observer.status();
        status.measureMemory();
        if (arguments.has("--json"))
            print(QJsonDocument(status.toJson()).toJson(QJsonDocument::Compact));
        else if (redraws)
            print("\x1b[H\x1b[J" + statusTable(status));
        else if (watch)
            print(QTime::currentTime().toString() + '\n' + statusTable(status) + '\n');
        else
            print(statusTable(status));
        const auto countsDown = [](const EntryStatus& entry) { return entry.health.retryAt.has_value(); };
        if (redraws && std::ranges::any_of(status.entries, countsDown))
            countdown.start(1s);
        else
            countdown.stop();
        if (std::ferror(stdout) != 0)
            leave(Exit::Done);
    };
    show();
    if (!watch)
        return Exit::Done;
    QObject::connect(&observer, &Observer::statusChanged, show);
    countdown.callOnTimeout(show);
    // After an upgrade or a crash, the next Supervisor is a moment away.
    QObject::connect(&observer, &Observer::detached, [&observer](bool deliberate) {
        QTimer::singleShot(deliberate ? 0s : 1s, &observer, [&observer, deliberate] {
            if (deliberate || !observer.attach())
                leave(noSupervisor());
        });
    });
    return runEventLoop();
}

} // namespace

Command statusCommand()
{
    return {"status",
            "Show the state of every entry; exits 3 when no Supervisor runs",
            {{"--json", "Print one line of JSON", Parameter::Takes::Nothing},
             {"--watch", "Keep it current", Parameter::Takes::Nothing}},
            runStatus};
}

} // namespace bk::cli
