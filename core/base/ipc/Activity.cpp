#include "base/ipc/Activity.h"

#include "base/ipc/Numbers.h"
#include "base/platform/EnumNames.h"

#include <QJsonArray>

namespace bk {
namespace {

constexpr auto outcomeNames = namesFor<CallRecord::Outcome>("ok", "paged", "error", "cancelled");

qint64 millisecondsOf(WallTime time)
{
    return time.time_since_epoch().count();
}

template <class Item>
void appendNewest(std::deque<Item>& items, std::deque<Item>& newer)
{
    std::ranges::move(newer, std::back_inserter(items));
    while (items.size() > Activity::maxKept)
        items.pop_front();
}

} // namespace

WallTime wallTimeNow()
{
    return std::chrono::floor<Duration>(std::chrono::system_clock::now());
}

QString nameOf(CallRecord::Outcome outcome)
{
    return outcomeNames.of(outcome);
}

void Activity::add(Activity newer)
{
    appendNewest(calls, newer.calls);
    appendNewest(timeline, newer.timeline);
    if (newer.tools)
        tools = std::move(newer.tools);
}

QJsonObject Activity::toJson() const
{
    QJsonArray callList;
    for (const CallRecord& call : calls) {
        callList.append(QJsonObject{{"endedAtMs", millisecondsOf(call.endedAt)},
                                    {"tool", call.tool},
                                    {"durationUs", qint64(call.duration.count())},
                                    {"bytes", call.bytes},
                                    {"outcome", nameOf(call.outcome)}});
    }
    QJsonArray changeList;
    for (const StateChange& change : timeline)
        changeList.append(
            QJsonObject{{"atMs", millisecondsOf(change.at)}, {"state", nameOf(change.state)}, {"error", change.error}});
    QJsonArray toolList;
    for (const ToolSummary& tool : tools.value_or(std::vector<ToolSummary>()))
        toolList.append(
            QJsonObject{{"name", tool.name}, {"description", tool.description}, {"readOnly", tool.isReadOnly}});
    return {{"name", entry}, {"calls", callList}, {"timeline", changeList}, {"tools", tools ? toolList : QJsonValue()}};
}

Activity Activity::fromJson(const QJsonObject& json)
{
    const auto timeOf = [](const QJsonValue& value) { return WallTime(Duration(amountIn(value))); };
    Activity activity{.entry = json["name"].toString()};
    for (const QJsonValue call : json["calls"].toArray()) {
        activity.calls.push_back({timeOf(call["endedAtMs"]), call["tool"].toString(),
                                  std::chrono::microseconds(amountIn(call["durationUs"])), amountIn(call["bytes"]),
                                  outcomeNames.find(call["outcome"].toString()).value_or(CallRecord::Outcome::Error)});
    }
    for (const QJsonValue change : json["timeline"].toArray())
        activity.timeline.push_back(
            {timeOf(change["atMs"]), stateNamed(change["state"].toString()), change["error"].toString()});
    if (json["tools"].isArray())
        activity.tools.emplace();
    for (const QJsonValue tool : json["tools"].toArray())
        activity.tools->push_back({tool["name"].toString(), tool["description"].toString(), tool["readOnly"].toBool()});
    return activity;
}

} // namespace bk
