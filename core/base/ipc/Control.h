// The control socket's protocol: one JSON object on each line, a greeting first.
// Processes of different releases meet here, so the protocol only grows and unknown messages are skipped.
#pragma once

#include "base/ipc/Activity.h"
#include "base/protocol/LineStream.h"
#include "base/settings/Entry.h"

#include <QCoreApplication>

#include <variant>

namespace bk::control {

inline constexpr int protocolVersion = 1;

enum class Role { Observer, Worker, Client, Supervisor };

/// An Observer gets a Status at once and after every change. A Worker or Client gets an Assignment likewise.
struct Hello {
    Role role = Role::Observer;
    QString entry;
    qint64 pid = QCoreApplication::applicationPid();
};

enum class Verb {
    /// The settings file has changed.
    Reload,
    Retry,
    Restart,
    /// From an Observer: send this entry's Activity, now and after each change, in place of any other's.
    Follow,
    /// To a worker: report now.
    Poll,
    /// From the Supervisor: it is ending on purpose, so nobody should start another unasked.
    Quit,
};

/// From an Observer it is answered with Done. To a Worker or Client it is obeyed in silence.
struct Order {
    Verb verb = Verb::Reload;
    QString entry;
    /// For Restart and Quit: do not wait for the calls in flight.
    bool isImmediate = false;
};

struct Done {
    QString error;
};

/// An entry's current settings; none when it has been removed. From a Client: the last that it knew.
struct Assignment {
    std::optional<Entry> entry;
};

using Packet = std::variant<Hello, Order, Done, Assignment, Report, Status, Activity>;

/// One end of a control connection. Any signal's receiver may destroy it.
class Channel : public QObject {
    Q_OBJECT
public:
    /// Sends the greeting.
    Channel(std::unique_ptr<Stream> stream, const Hello& hello);

    /// Null when no Supervisor listens.
    static std::unique_ptr<Channel> toSupervisor(const Hello& hello);

    void send(const Packet& packet);
    Stream& stream() const { return lines_.stream(); }
    /// Whether the other end has said Verb::Quit.
    bool hasHeardQuit() const { return hasHeardQuit_; }

signals:
    void received(const bk::control::Packet& packet);
    /// `deliberate` tells a `quit` from a crash or an upgrade.
    void closed(bool deliberate);

private:
    LineStream lines_;
    bool hasHeardQuit_ = false;
};

} // namespace bk::control
