#include "ui/Alerts.h"

#include "base/platform/Log.h"
#include "manage/clients/Client.h"

namespace bk::ui {
namespace {

constexpr qsizetype maxBodyLength = 200;
/// A server that restarts under a call is back before anyone could act on a notification.
constexpr Duration waitingCallGrace = 3s;

/// Some notification servers read markup and others would show an escape, so similar characters replace the markup
/// ones.
QString withoutMarkup(const QString& text)
{
    return log::excerpt(text, maxBodyLength).replace('<', u'‹').replace('>', u'›').replace('&', u'＆');
}

} // namespace

std::optional<Alert> Alerts::take(const Status& status, Instant now)
{
    const std::map<QString, Instant> running = std::exchange(graceEnds_, {});
    nextLook_.reset();
    // While one Supervisor replaces another, nothing is known to have recovered.
    if (status.supervisorPid == 0)
        return {};
    std::erase_if(notified_, [&status](const Trouble& trouble) { return isOver(trouble, status); });

    std::optional<Alert> alert;
    QStringList titles;
    for (const EntryStatus& entry : status.entries) {
        for (const Trouble& trouble : troublesOf(entry)) {
            if (trouble.cause == Cause::CallWaiting) {
                const Instant end = running.contains(entry.name) ? running.at(entry.name) : now + waitingCallGrace;
                graceEnds_[entry.name] = end;
                if (now < end) {
                    nextLook_ = std::min(end, nextLook_.value_or(end));
                    continue;
                }
            }
            if (notified_.insert(trouble).second) {
                alert = alertFor(trouble, entry);
                titles += alert->title;
            }
        }
    }
    if (!alert)
        return {};
    if (titles.size() > 1)
        alert = Alert{alert->entry, tr("%1 problems need you").arg(titles.size()), titles.join("; ")};
    alert->body = withoutMarkup(alert->body);
    return alert;
}

std::vector<Alerts::Trouble> Alerts::troublesOf(const EntryStatus& entry)
{
    std::vector<Trouble> troubles;
    const State state = entry.health.state;
    if (state == State::NeedsLogin)
        troubles.push_back({entry.name, Cause::NeedsLogin});
    else if (state == State::Failed)
        troubles.push_back({entry.name, Cause::Failed});
    else if (state == State::Stalled)
        troubles.push_back({entry.name, Cause::Stalled});
    else if (isTrouble(state) && entry.health.buffered > 0)
        troubles.push_back({entry.name, Cause::CallWaiting});
    for (const QString& client : entry.lostFrom)
        troubles.push_back({entry.name, Cause::Lost, client});
    return troubles;
}

bool Alerts::isOver(const Trouble& trouble, const Status& status)
{
    const EntryStatus* entry = status.find(trouble.entry);
    if (entry == nullptr)
        return true;
    return trouble.cause == Cause::Lost ? !entry->lostFrom.contains(trouble.client)
                                        : entry->health.state <= State::Connected;
}

Alert Alerts::alertFor(const Trouble& trouble, const EntryStatus& entry)
{
    const QString& name = entry.name;
    switch (trouble.cause) {
    case Cause::NeedsLogin: return {name, tr("%1 needs you to sign in").arg(name), entry.health.lastError};
    case Cause::Failed: return {name, tr("%1 has failed").arg(name), entry.health.lastError};
    case Cause::Stalled:
        return {name, tr("%1 has stopped answering").arg(name),
                tr("It may only be busy. If it is stuck, open Bridgekeeper to restart it.")};
    case Cause::CallWaiting: return {name, tr("A call is waiting for %1").arg(name), entry.health.lastError};
    case Cause::Lost: break;
    }
    const auto client = clients::findClient(trouble.client);
    return {name, tr("%1 has lost %2").arg(client ? (*client)->name : trouble.client, name),
            tr("Its config was overwritten. Open Bridgekeeper to repair it.")};
}

} // namespace bk::ui
