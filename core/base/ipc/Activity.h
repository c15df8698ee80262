// An entry's recent past, kept in the Supervisor's memory. It never holds a call's arguments or result.
#pragma once

#include "base/ipc/Status.h"

#include <deque>

namespace bk {

/// Milliseconds since 1970, for showing to people.
using WallTime = std::chrono::sys_time<Duration>;
WallTime wallTimeNow();

struct CallRecord {
    enum class Outcome { Ok, Paged, Error, Cancelled };

    WallTime endedAt;
    QString tool;
    std::chrono::microseconds duration{};
    /// Of the server's reply, before any paging.
    qint64 bytes = 0;
    Outcome outcome = Outcome::Ok;

    bool operator==(const CallRecord&) const = default;
};

QString nameOf(CallRecord::Outcome outcome);

struct StateChange {
    WallTime at;
    State state = State::Idle;
    QString error;

    bool operator==(const StateChange&) const = default;
};

struct ToolSummary {
    QString name;
    QString description;
    bool isReadOnly = false;

    bool operator==(const ToolSummary&) const = default;
};

struct Activity {
    /// Of calls, and of changes.
    static constexpr size_t maxKept = 200;

    QString entry;
    /// Both oldest first.
    std::deque<CallRecord> calls;
    std::deque<StateChange> timeline;
    /// As the server last listed them to a client, hidden ones too. No value until it has.
    std::optional<std::vector<ToolSummary>> tools;

    /// Appends what is newer, and forgets the oldest.
    void add(Activity newer);

    QJsonObject toJson() const;
    static Activity fromJson(const QJsonObject& json);

    bool operator==(const Activity&) const = default;
};

} // namespace bk
