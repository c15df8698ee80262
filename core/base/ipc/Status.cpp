#include "base/ipc/Status.h"

#include "base/ipc/Numbers.h"
#include "base/platform/EnumNames.h"

#include <QCoreApplication>
#include <QJsonArray>
#include <QLocale>

namespace bk {
namespace {

constexpr auto stateNames = namesFor<State>("off", "idle", "connected", "starting", "stalled", "overloaded",
                                            "reconnecting", "needs-login", "failed");

QJsonValue textOrNull(const QString& text)
{
    return text.isEmpty() ? QJsonValue() : text;
}

QJsonArray pidsToJson(const QList<qint64>& pids)
{
    QJsonArray json;
    for (const qint64 pid : pids)
        json.append(pid);
    return json;
}

QList<qint64> pidsFromJson(const QJsonValue& json)
{
    QList<qint64> pids;
    for (const auto& pid : json.toArray())
        pids += pid.toInteger();
    return pids;
}

} // namespace

QString nameOf(State state)
{
    return stateNames.of(state);
}

State stateNamed(const QString& name)
{
    return stateNames.find(name).value_or(State::Failed);
}

QString memoryText(qint64 bytes)
{
    return bytes == 0 ? "-" : QLocale().formattedDataSize(bytes, 1, QLocale::DataSizeSIFormat);
}

void Health::add(const Health& other)
{
    buffered += other.buffered;
    dropped += other.dropped;
    const bool worse = std::tie(other.state, other.attempt) > std::tie(state, attempt);
    if (worse) {
        state = other.state;
        attempt = other.attempt;
        retryAt = other.retryAt;
    }
    if (!other.lastError.isEmpty() && (worse || lastError.isEmpty())) {
        lastError = other.lastError;
        errorCode = other.errorCode;
    }
}

QJsonObject Health::toJson() const
{
    const QJsonValue retryInMs = retryAt ? qint64(std::max(*retryAt - systemClock().now(), 0ms).count()) : QJsonValue();
    return {{"state", nameOf(state)},
            {"buffered", buffered},
            {"dropped", dropped},
            {"attempt", attempt},
            {"retryInMs", retryInMs},
            {"lastError", textOrNull(lastError)},
            {"errorCode", textOrNull(infoOf(errorCode).name)}};
}

Health Health::fromJson(const QJsonObject& json)
{
    Health health{.state = stateNamed(json["state"].toString()),
                  .buffered = countIn(json["buffered"]),
                  .dropped = amountIn(json["dropped"]),
                  .attempt = countIn(json["attempt"]),
                  .lastError = json["lastError"].toString(),
                  .errorCode = errorCodeNamed(json["errorCode"].toString())};
    if (json["retryInMs"].isDouble())
        health.retryAt = systemClock().now() + Duration(amountIn(json["retryInMs"]));
    return health;
}

QJsonObject Report::toJson() const
{
    QJsonObject json = health.toJson();
    json.insert("pid", pid ? *pid : QJsonValue());
    json.insert("restarts", restarts);
    return json;
}

Report Report::fromJson(const QJsonObject& json)
{
    Report report{.health = Health::fromJson(json), .restarts = countIn(json["restarts"])};
    if (json["pid"].isDouble())
        report.pid = json["pid"].toInteger();
    return report;
}

QString EntryStatus::summary(Instant now) const
{
    const auto tr = [](const char* text) { return QCoreApplication::translate("Status", text); };
    QStringList parts{health.state == State::NeedsLogin ? tr("needs sign-in") : nameOf(health.state)};
    if (health.retryAt) {
        const auto seconds = std::chrono::ceil<std::chrono::seconds>(*health.retryAt - now).count();
        const QString retry = seconds > 0 ? tr("retry in %1 s").arg(seconds) : tr("retrying");
        parts += tr("%1 (attempt %2)").arg(retry).arg(health.attempt);
    }
    if (health.buffered > 0)
        parts += tr("%1 buffered").arg(health.buffered);
    if (isFinishingCalls)
        parts += tr("finishing its calls");
    return parts.join(", ");
}

const EntryStatus* Status::find(const QString& name) const
{
    const auto found = std::ranges::find(entries, name, &EntryStatus::name);
    return found == entries.end() ? nullptr : &*found;
}

State Status::worstState() const
{
    State worst = settingsError.isEmpty() ? State::Off : State::Failed;
    for (const EntryStatus& entry : entries)
        worst = std::max(worst, entry.health.state);
    return worst;
}

void Status::measureMemory()
{
    std::vector<ProcessSet> sets(entries.size());
    std::ranges::transform(entries, sets.begin(), &EntryStatus::processes);
    const std::vector<qint64> footprints = footprintsOf(sets);
    for (size_t at = 0; at < entries.size(); ++at)
        entries[at].memoryBytes = footprints[at];
}

QJsonObject Status::toJson() const
{
    QJsonArray list;
    for (const EntryStatus& entry : entries) {
        QJsonObject json = entry.toJson();
        json.insert("name", entry.name);
        json.insert("target", entry.target);
        json.insert("enabled", entry.enabled);
        json.insert("clients", entry.clients);
        json.insert("lostFrom", QJsonArray::fromStringList(entry.lostFrom));
        json.insert("processes", pidsToJson(entry.processes.pids));
        json.insert("processGroups", pidsToJson(entry.processes.groups));
        json.insert("memoryBytes", entry.memoryBytes);
        json.insert("finishingCalls", entry.isFinishingCalls);
        list.append(json);
    }
    const QJsonObject supervisor{
        {"pid", supervisorPid}, {"settingsError", textOrNull(settingsError)}, {"paused", paused}};
    return {{"supervisor", supervisor}, {"entries", list}};
}

Status Status::fromJson(const QJsonObject& json)
{
    Status status{.supervisorPid = json["supervisor"]["pid"].toInteger(),
                  .settingsError = json["supervisor"]["settingsError"].toString(),
                  .paused = json["supervisor"]["paused"].toBool()};
    for (const auto& item : json["entries"].toArray()) {
        const QJsonObject entry = item.toObject();
        status.entries.push_back({Report::fromJson(entry), entry["name"].toString(), entry["target"].toString(),
                                  entry["enabled"].toBool(), countIn(entry["clients"]),
                                  entry["lostFrom"].toVariant().toStringList(),
                                  ProcessSet{pidsFromJson(entry["processes"]), pidsFromJson(entry["processGroups"])},
                                  amountIn(entry["memoryBytes"]), entry["finishingCalls"].toBool()});
    }
    return status;
}

} // namespace bk
