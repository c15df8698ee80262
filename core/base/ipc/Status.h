// What is so: the state of a session, of an entry and of the Supervisor, as the CLI prints and the tray shows it.
#pragma once

#include "base/platform/Error.h"
#include "base/platform/Footprint.h"
#include "base/platform/Time.h"

#include <QJsonObject>

#include <optional>
#include <vector>

namespace bk {

/// From best to worst.
enum class State { Off, Idle, Connected, Starting, Stalled, Overloaded, Reconnecting, NeedsLogin, Failed };

/// Whether calls cannot go out, and not because the entry is off, unused or just starting.
inline bool isTrouble(State state)
{
    return state > State::Starting;
}

/// The name in `status --json`.
QString nameOf(State state);
/// A state that a later release added counts as one that needs attention.
State stateNamed(const QString& name);

/// As in "41.5 MB", or "-" when nothing runs.
QString memoryText(qint64 bytes);

/// The condition of one session, or the sum of several.
struct Health {
    State state = State::Idle;
    int buffered = 0;
    qint64 dropped = 0;
    int attempt = 0;
    /// On systemClock(), so a countdown needs no further reports.
    std::optional<Instant> retryAt;
    QString lastError;
    ErrorCode errorCode = ErrorCode::None;

    /// Adds the counts, and takes the rest from the worse of the two.
    void add(const Health& other);

    QJsonObject toJson() const;
    static Health fromJson(const QJsonObject& json);

    bool operator==(const Health&) const = default;
};

/// What a worker or a `connect` tells the Supervisor.
struct Report {
    Health health;
    /// A local server's process, and how often it was replaced.
    std::optional<qint64> pid;
    int restarts = 0;
    /// True as of the report. A change in this alone causes no report.
    bool hasCallsInFlight = false;

    QJsonObject toJson() const;
    static Report fromJson(const QJsonObject& json);

    bool operator==(const Report&) const = default;
};

struct EntryStatus : Report {
    QString name;
    QString target;
    bool enabled = true;
    int clients = 0;
    /// The ids of the clients whose config had this entry and has lost it.
    QStringList lostFrom;
    /// Its worker, each `connect`, and the process groups of its local servers.
    ProcessSet processes;
    /// The Supervisor leaves this to whoever shows it: see Status::measureMemory().
    qint64 memoryBytes = 0;
    /// Its worker has been asked to end, and waits for the calls in flight.
    bool isFinishingCalls = false;

    /// As in "reconnecting, retry in 12 s (attempt 3), 4 buffered".
    QString summary(Instant now) const;

    bool operator==(const EntryStatus&) const = default;
};

struct Status {
    qint64 supervisorPid = 0;
    /// Why the settings file cannot be read, while the last good settings stay in force.
    QString settingsError;
    /// Every entry is off, whatever its own switch says.
    bool paused = false;
    std::vector<EntryStatus> entries;

    /// Null for an unknown name.
    const EntryStatus* find(const QString& name) const;
    State worstState() const;
    void measureMemory();

    QJsonObject toJson() const;
    static Status fromJson(const QJsonObject& json);

    bool operator==(const Status&) const = default;
};

} // namespace bk
