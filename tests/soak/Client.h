// One MCP client of the soak, on the stdio of a `connect` or a `bridge`. It makes random calls and judges every line
// that comes back. Unlike the other tests' client, it forgets a call once that is settled.
#pragma once

#include "base/protocol/LineReader.h"
#include "tests/soak/Tally.h"

#include <QProcess>

#include <random>

namespace bk::soak {

using Random = std::mt19937;

/// Both ends included.
inline int between(Random& random, int least, int most)
{
    return std::uniform_int_distribution(least, most)(random);
}

class Client : public QObject {
public:
    enum class Leaving { ByEndOfInput, BySigterm, BySigkill };

    /// Starts the command, and again whenever it has left.
    Client(QString entry, QStringList command, const QProcessEnvironment& environment, Tally& tally, unsigned seed);
    ~Client() override;

    qint64 pid() const { return process_.processId(); }
    bool isReady() const { return phase_ == Phase::Ready; }
    bool hasRoom() const;
    void call();
    void leave(Leaving how, bool returns = true);
    bool isGone() const { return phase_ == Phase::Gone; }

    /// The requests that are owed a reply; empty when there are none.
    QString debts() const;
    /// Calls each tool until it works. hasRecovered() follows.
    void probe();
    bool hasRecovered() const { return probesLeft_ == 0; }

    /// Whether the process that stores this client's large results may be killed.
    bool mayLoseResults = true;

private:
    enum class Phase { Greeting, Ready, Leaving, Gone };
    struct Call {
        std::string tool;
        qint64 id = 0;
        /// For `records`: how many there must be, and how many have come.
        int count = 0;
        int seen = 0;
        bool isProbe = false;
        bool isCancelled = false;
    };
    struct Request {
        Call call;
        /// For a request that is no tool call.
        MessageSink onReply;
    };

    void start();
    void greet();
    void onEnd();
    qint64 request(Method method, const Json& params, Request request);
    void afterPing(const std::function<void()>& action);
    qint64 begin(Call call, int delay = 0);
    void cancel(qint64 number);
    void receive(const QByteArray& line);
    void judge(const Call& call, const Message& reply);
    void judgePage(Call call, const Json& result);
    void settle(const Call& call, Told told);
    void violate(const QString& what, const QByteArray& evidence = {});

    QString entry_;
    QStringList command_;
    Tally& tally_;
    Random random_;
    QProcess process_;
    LineReader reader_;
    Phase phase_ = Phase::Greeting;
    std::optional<Leaving> leaving_;
    bool returns_ = true;
    /// By JSON-RPC id. Every client counts from 1, so that a shared server must keep them apart.
    std::map<qint64, Request> open_;
    qint64 lastNumber_ = 0;
    int probesLeft_ = 0;
};

} // namespace bk::soak
