// Every message of the client that the session still owes an outcome, and the buffer of those that wait.
#pragma once

#include "relay/Request.h"
#include "relay/Ticket.h"
#include "relay/session/FailureTable.h"

#include <map>
#include <set>
#include <unordered_map>

namespace bk {

struct Call {
    /// Rises in the order in which messages came.
    using Number = quint64;
    enum class Phase {
        Buffered,
        Sent,
        /// Until its next quick retry.
        Delayed,
        /// It may have run, unless a ping shows that its session is lost.
        InDoubt,
        AwaitingSignIn,
    };

    Request request;
    Number number = 0;
    Phase phase = Phase::Sent;
    /// When its wait ends. The timeout of a sent call is InFlight's.
    Instant due = never;
    /// Of its last attempt, and the upstream session that this went to.
    Ticket ticket = noTicket;
    int session = 0;
    History history;
    int quickRetries = 0;
    /// Whether any attempt so far may have run.
    bool mayHaveRun = false;
    /// It is the one call that tests an overloaded server.
    bool isTrial = false;
    /// Its client has been told that it waits in the buffer.
    bool isHeld = false;

    const Message& message() const { return request.message; }
    /// Whether a client waits for its reply, and expects that to come.
    bool isAwaited() const { return message().isRequest() && !request.isBackground && !history.isEndless; }
};

class RequestQueue {
public:
    /// What a client may have under way, sent or waiting.
    static constexpr size_t maxCalls = 100'000;
    static constexpr qsizetype maxBytes = 512 << 20;

    using Predicate = std::function<bool(const Call&)>;

    Call& add(Request request);
    Request take(Call& call);
    /// For a call that is not in the buffer. The progress token must stay the same.
    void replaceMessage(Call& call, const Message& message);
    void setPhase(Call& call, Call::Phase phase, Instant due = never);

    /// Each of these is null when there is none.
    Call* find(Call::Number number);
    Call* findByProgressToken(const Json& token);
    Call* findByTicket(Ticket ticket);

    /// Visits the calls that match, oldest first. The visitor may add and remove calls.
    void forEach(const Predicate& matches, const std::function<void(Call&)>& visit);
    bool any(const Predicate& matches) const;
    bool isEmpty() const { return calls_.empty(); }
    bool hasUnbuffered() const { return calls_.size() > buffer_.size(); }
    bool isOverfull() const { return calls_.size() > maxCalls || bytes_ > maxBytes; }

    const std::set<Call::Number>& buffer() const { return buffer_; }
    qsizetype bufferedBytes() const { return bufferedBytes_; }

    /// Remembers a request that the client is done with while the server may still report progress for it.
    void silence(const Message& request);
    bool isSilenced(const Json& progressToken) const;

private:
    std::map<Call::Number, Call> calls_;
    std::unordered_map<std::string, Call::Number> progressTokens_;
    std::set<Call::Number> buffer_;
    std::deque<std::string> silencedTokens_;
    qsizetype bytes_ = 0;
    qsizetype bufferedBytes_ = 0;
    Call::Number lastNumber_ = 0;
};

inline bool isBuffered(const Call& call)
{
    return call.phase == Call::Phase::Buffered;
}

} // namespace bk
