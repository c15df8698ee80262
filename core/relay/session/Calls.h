// Every message that a session still owes an outcome, and the buffer of those that wait.
#pragma once

#include "relay/Upstream.h"

#include <deque>
#include <map>
#include <set>
#include <unordered_map>

namespace bk {

struct Call {
    enum class Purpose {
        /// The client's message. Only these wait in the buffer.
        Client,
        /// A step on the way to a ready session.
        Step,
        /// A ping that asks whether the session lives.
        Check,
        /// A ping that asks whether an overloaded server has recovered.
        Probe,
        Relist,
        /// A cancellation or refusal of ours, whose outcome changes nothing.
        Aside,
    };
    enum class Phase { Waiting, Sent, Resting, Doubted };

    Ticket ticket = noTicket;
    Purpose purpose = Purpose::Client;
    Message message;
    /// The id that the server sees, when that is not the message's own.
    Json alias;
    Phase phase = Phase::Sent;
    Instant received;
    /// When its phase ends: the deadline in the buffer, the timeout, or the next retry.
    Instant due = never;
    /// The upstream session that it was last sent to.
    quint64 epoch = 0;
    History history;
    int quickRetries = 0;
    bool mayHaveRun = false;
    /// It may have run, unless a ping shows that its session is lost.
    bool isInDoubt = false;
    bool isTrial = false;
    /// It rests until a sign-in ends or its wait is over.
    bool awaitsSignIn = false;
    bool isAnnouncedAsHeld = false;
    /// For a Check: the call whose failure raised the doubt, and that failure.
    Ticket suspect = noTicket;
    std::optional<Failure> doubt;

    bool isClients() const { return purpose == Purpose::Client; }
    bool awaitsReply() const { return isClients() && message.isRequest(); }
};

class Calls {
public:
    /// What a client may have under way, sent or waiting.
    static constexpr size_t maxCalls = 100'000;
    static constexpr qsizetype maxBytes = 512 << 20;

    Call& add(Call call);
    /// Removes the call and returns it.
    Call take(Ticket ticket);
    void setPhase(Call& call, Call::Phase phase, Instant due);

    /// Each of these is null when there is none.
    Call* find(Ticket ticket);
    Call* findRequest(const Json& id);
    Call* findByProgressToken(const Json& token);

    /// The tickets of the calls that match, oldest first: a snapshot, so the caller may remove calls.
    std::vector<Ticket> where(const std::function<bool(const Call&)>& matches) const;
    bool any(const std::function<bool(const Call&)>& matches) const;

    bool isEmpty() const { return calls_.empty(); }
    bool isOverfull() const { return calls_.size() > maxCalls || bytes_ > maxBytes; }
    const std::set<Ticket>& buffer() const { return buffer_; }
    qsizetype bufferedBytes() const { return bufferedBytes_; }

    /// Remembers a request that the client is done with while the server may not be.
    void silence(const Message& request);
    bool isSilencedId(const Json& id) const { return isSilenced('i' + idKey(id)); }
    bool isSilencedToken(const Json& token) const { return isSilenced('t' + idKey(token)); }

private:
    bool isSilenced(const std::string& key) const;

    std::map<Ticket, Call> calls_;
    std::unordered_map<std::string, Ticket> requests_;
    std::unordered_map<std::string, Ticket> progressTokens_;
    std::set<Ticket> buffer_;
    qsizetype bytes_ = 0;
    qsizetype bufferedBytes_ = 0;
    std::deque<std::string> silenced_;
    Ticket lastTicket_ = noTicket;
};

} // namespace bk
