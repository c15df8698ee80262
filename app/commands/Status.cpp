// `status`: what the Supervisor reports, as a table or as JSON.
#include "app/commands/Commands.h"
#include "app/commands/Orders.h"
#include "platform/Log.h"

#include <QJsonDocument>
#include <QTime>

#include <array>
#include <cstdio>

namespace bk::cli {
namespace {

using StatusRow = std::array<QString, 6>;

QStringList alignedLines(const std::vector<StatusRow>& rows)
{
    QStringList lines(std::ssize(rows));
    for (size_t column = 0; column < StatusRow().size(); ++column) {
        qsizetype width = 0;
        for (const StatusRow& row : rows)
            width = std::max(width, row[column].size());
        for (qsizetype line = 0; const StatusRow& row : rows)
            lines[line++] += column + 1 < row.size() ? row[column].leftJustified(width + 2) : row[column];
    }
    return lines;
}

QString statusTable(const Status& status)
{
    std::vector<StatusRow> rows{{"NAME", "STATE", "CLIENTS", "PID", "RESTARTS", "SERVER"}};
    QStringList problems;
    for (const EntryStatus& entry : status.entries) {
        rows.push_back({entry.name, entry.summary(systemClock().now()), QString::number(entry.clients),
                        entry.pid ? QString::number(*entry.pid) : "-", QString::number(entry.restarts), entry.target});
        if (entry.health.state > State::Connected && !entry.health.lastError.isEmpty())
            problems += entry.name + ": " + log::excerpt(entry.health.lastError);
    }
    if (!status.settingsError.isEmpty())
        problems += status.settingsError;
    const QString table = status.entries.empty() ? "There are no entries; create one with `bridgekeeper add`."
                                                 : alignedLines(rows).join('\n');
    return problems.isEmpty() ? table : table + "\n\n" + problems.join('\n');
}

Exit noSupervisor()
{
    return refuse("no Supervisor is running; one starts with the tray, with `bridgekeeper supervise`, or when a "
                  "client needs it",
                  Exit::NoSupervisor);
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
    const auto show = [&] {
        if (arguments.has("--json"))
            print(QJsonDocument(observer.status().toJson()).toJson(QJsonDocument::Compact));
        else if (watch)
            print(QTime::currentTime().toString() + '\n' + statusTable(observer.status()) + '\n');
        else
            print(statusTable(observer.status()));
        if (std::ferror(stdout) != 0)
            leave(Exit::Done);
    };
    show();
    if (!watch)
        return Exit::Done;
    QObject::connect(&observer, &Observer::statusChanged, show);
    QObject::connect(&observer, &Observer::detached, [] { leave(noSupervisor()); });
    return runEventLoop();
}

} // namespace

Command statusCommand()
{
    return {"status",
            "Show the state of every entry; exits 3 when no Supervisor runs",
            {{"--json", "Print one line of JSON", Parameter::Takes::Nothing},
             {"--watch", "Print again at every change", Parameter::Takes::Nothing}},
            runStatus};
}

} // namespace bk::cli
