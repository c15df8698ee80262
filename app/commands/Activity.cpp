// `activity`: an entry's recent states and calls.
#include "app/cli/Table.h"
#include "app/commands/Commands.h"
#include "app/commands/Orders.h"
#include "base/platform/Log.h"
#include "base/settings/Settings.h"

#include <QDateTime>
#include <QJsonDocument>

namespace bk::cli {
namespace {

Cell timeCell(WallTime time)
{
    return {QDateTime::fromMSecsSinceEpoch(time.time_since_epoch().count()).toString("yyyy-MM-dd HH:mm:ss"),
            Colour::Dim};
}

QString activityTables(const Activity& activity)
{
    std::vector<std::vector<Cell>> changes;
    changes.reserve(activity.timeline.size());
    for (const StateChange& change : activity.timeline)
        changes.push_back(
            {timeCell(change.at), {nameOf(change.state), colourOf(change.state)}, {log::excerpt(change.error)}});
    std::vector<std::vector<Cell>> calls;
    for (const CallRecord& call : activity.calls) {
        const double milliseconds = std::chrono::duration<double, std::milli>(call.duration).count();
        calls.push_back(
            {timeCell(call.endedAt),
             {log::excerpt(call.tool)},
             {QString::number(milliseconds, 'f', 1)},
             {QString::number(call.bytes)},
             {nameOf(call.outcome), call.outcome == CallRecord::Outcome::Error ? Colour::Red : Colour::Plain}});
    }
    return table({"SINCE", "STATE", "ERROR"}, changes) + "\n\n"
           + (calls.empty() ? "There have been no calls." : table({"ENDED", "TOOL", "MS", "BYTES", "OUTCOME"}, calls));
}

Exit runActivity(const Arguments& arguments)
{
    const auto entry = loadEntry(arguments.value("NAME"));
    if (!entry)
        return refuse(entry.error());
    Observer observer;
    if (!observer.attach())
        return noSupervisor();
    observer.follow(entry->name);
    if (!waitUntil([&observer] { return !observer.activity().timeline.empty(); }, 5s))
        return refuse("the Supervisor did not answer; end it with `bridgekeeper quit` and try again");
    print(arguments.has("--json") ? QJsonDocument(observer.activity().toJson()).toJson(QJsonDocument::Compact)
                                  : activityTables(observer.activity()));
    return Exit::Done;
}

} // namespace

Command activityCommand()
{
    return {"activity",
            "Show an entry's recent states and calls",
            {entryName, {"--json", "Print one line of JSON", Parameter::Takes::Nothing}},
            runActivity};
}

} // namespace bk::cli
