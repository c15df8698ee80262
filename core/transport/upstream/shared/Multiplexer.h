// Gives each of many Sessions an Upstream of its own over one server process, which runs while any of them is open.
// It does no I/O. The server sees a single client, Bridgekeeper. Tickets are unique, so requests keep their ids.
//
// Multiplexer.cpp has the process and its handshake, MultiplexerCalls.cpp what the clients send, and
// MultiplexerRouting.cpp what the server says of its own accord.
#pragma once

#include "base/platform/Backoff.h"
#include "transport/upstream/revisions/Translator.h"
#include "transport/upstream/shared/AttachedClient.h"

#include <deque>
#include <list>

namespace bk {

class Multiplexer : public QObject, private Upstream::Listener {
    Q_OBJECT
public:
    Multiplexer(std::unique_ptr<Upstream> transport, const Clock& clock, Duration retryInterval);

    /// The multiplexer must outlive the upstream, which must not be destroyed from within a listener's call.
    std::unique_ptr<Upstream> makeUpstream();
    /// Lets the next session start the server, whatever its crashes.
    void skipWait() { startsFrom_ = {}; }

signals:
    /// A new process has answered its handshake, so no session need wait out its backoff.
    void cameUp();

private:
    class ClientUpstream;
    enum class Phase { Down, Starting, ShakingHands, Up };

    struct ClientMessage : Outgoing {
        AttachedClient* client;
    };
    struct Question {
        AttachedClient* client;
        Json id;
    };

    void open(AttachedClient& client, Listener& listener);
    void close(AttachedClient& client, std::function<void()> done);
    void endSession(AttachedClient& client);
    void start();
    void stop();
    void finishClosing();
    void opened() override;
    void lost(const Failure& failure) override;
    void handshakeAnswered(const Message& reply);
    Message handshakeReplyFor(const Message& initialize) const;

    void send(ClientMessage item);
    void sendRequest(ClientMessage item);
    void sendNotice(ClientMessage item);
    void forward(ClientMessage item, const Message& message);
    void sendOwn(const Message& message);
    void abandon(AttachedClient& client, Ticket ticket);
    void replied(Ticket ticket, const Message& reply) override;
    void accepted(Ticket ticket) override;
    void failed(Ticket ticket, const Failure& failure) override;
    std::optional<ClientMessage> take(Ticket ticket);
    Json lowestLevel() const;
    bool isSubscribed(const std::string& uri, bool mustBeAgreed = false) const;

    void received(const Message& message, Ticket origin) override;
    void ask(const Message& question, Ticket origin);
    void routeUnaddressed(const Message& notification, Ticket origin);
    void refuseQuestion(const Json& questionId, const QString& reason);
    const ClientMessage* sentAs(const Json& number) const;
    bool hasAnotherAbandoned(const AttachedClient& client, Duration within) const;
    std::set<AttachedClient*> callers(Ticket origin) const;

    Translator server_;
    const Clock& clock_;
    RestartPolicy restarts_;
    std::list<AttachedClient> clients_;

    Phase phase_ = Phase::Down;
    bool isStopping_ = false;
    Instant startedAt_;
    Instant startsFrom_;
    QString lastCrash_;
    Ticket handshake_ = noTicket;
    Message handshakeReply_;

    /// What came before the server had answered the handshake.
    std::deque<ClientMessage> early_;
    /// A request's ticket is also its progress token, since clients may use the same ones.
    std::map<Ticket, ClientMessage> sent_;
    std::map<std::string, Question> questions_;
    /// When each client last abandoned a call, which the server may still talk about. Null is any client that has left.
    std::map<const AttachedClient*, Instant> abandonedAt_;
};

} // namespace bk
