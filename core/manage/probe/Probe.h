// A minimal MCP client over a child relay, with which a user tries a server. A relay answers the handshake and the
// lists for a server that is down, so a Probe is open only once it has seen that the server itself is there.
#pragma once

#include "base/platform/ChildProcess.h"
#include "base/protocol/ToolPages.h"
#include "base/settings/Entry.h"
#include "manage/probe/EntryWatch.h"

#include <map>

namespace bk {

/// Every completion runs exactly once, unless close() comes first. None may destroy the Probe.
class Probe : public QObject {
    Q_OBJECT
public:
    /// Hands an entry to the hidden command `trial`. Any user can read a process's arguments, but not its environment.
    static constexpr const char* trialVariable = "BRIDGEKEEPER_TRIAL_ENTRY";

    /// `relay` holds arguments for `bridgekeeper`, such as `connect NAME`. `server` is what errors call the server.
    Probe(QString server, const QStringList& relay,
          const QProcessEnvironment& environment = QProcessEnvironment::systemEnvironment());
    /// Tries an entry that need not be saved, with no Supervisor and no catalogue. The first failure is the answer.
    static std::unique_ptr<Probe> forTrial(const Entry& entry);
    /// Goes through `connect`, and learns of an outage from the Supervisor. Refuses an entry that is unknown or off.
    static Result<std::unique_ptr<Probe>> forEntry(const QString& name);

    /// Call once, and wait for its success before asking anything.
    void open(Completion<> done);
    /// Gathers a list that comes in pages.
    void listTools(const Completion<std::vector<Json>>& done);
    /// A result with `isError` is a result. A JSON-RPC error is a failure.
    void callTool(const QString& name, const Json& arguments, Completion<Json> done);
    /// Cancels what is in flight, and waits for the relay to end its session.
    void close(std::function<void()> done);

private:
    /// Where the server's health is reported.
    enum class HealthSource { Supervisor, Trial };

    void send(Method method, const Json& params, Completion<Message> done);
    void ask(Method method, const Json& params, Completion<Json> done);
    void listMore(const std::shared_ptr<ToolPages>& pages, const Json& cursor,
                  const Completion<std::vector<Json>>& done);

    void onStarted();
    void onHandshake(const Result<Json>& greeting);
    void onLine(Line& line);
    void onErrorLine(const Line& line);
    void onEnded(const QString& how);
    void checkEntry(const Health& health);
    void checkTrial();
    void finishOpening(const Result<>& result);

    QString server_;
    HealthSource healthSource_ = HealthSource::Supervisor;
    /// The relay starts the program behind a URL, which needs time before it listens.
    bool awaitsLaunch_ = false;
    ChildProcess relay_;
    std::unique_ptr<LineStream> stdio_;
    std::unique_ptr<LineStream> errors_;
    QString lastError_;

    Completion<> opened_;
    std::function<void()> closed_;
    std::map<qint64, Completion<Message>> awaited_;
    qint64 lastId_ = 0;
    bool hasHandshake_ = false;

    EntryWatch watch_;
    Health trialHealth_;
    Timer openTimer_;
    Timer refusalTimer_{[this] { finishOpening(fail(lastError_)); }};
};

} // namespace bk
