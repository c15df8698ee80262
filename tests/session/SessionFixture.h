// A whole relay between a recording client and a scripted upstream, on a fake clock. It is ticked only at
// the times that it asked for, so a missed wake-up fails a test.
#pragma once

#include "relay/Intake.h"
#include "relay/Relay.h"
#include "tests/session/ScriptedUpstream.h"

namespace bk::test {

class SessionFixture;

/// What an entry's sessions share.
struct FakeEntry : Clock {
    Instant now() const override { return time; }

    Instant time{1h};
    Breaker breaker{Backoff(defaultRetryInterval, 1)};
    std::vector<SessionFixture*> sessions;
};

class MemoryCatalogue : public Catalogue {
public:
    Json recall(const std::string& key) override { return results_[key]; }
    bool isFresh(const std::string& /*key*/) override { return fresh; }
    void remember(const std::string& key, const Json& result) override { results_[key] = result; }

    bool fresh = true;

private:
    std::map<std::string, Json> results_;
};

/// For an object that outlives the relay.
template <class T>
std::shared_ptr<T> borrowed(T& object)
{
    return {std::shared_ptr<void>(), &object};
}

class SessionFixture {
public:
    explicit SessionFixture(Policy policy = {}, std::shared_ptr<FakeEntry> shared = {}, unsigned seed = 1);
    ~SessionFixture();
    Q_DISABLE_COPY_MOVE(SessionFixture)

    /// Shakes hands, lists the tools and forgets that traffic.
    void connect();
    void clientWrites(const Line& line) { intake_.read(line); }
    void clientSends(const Message& message) { clientWrites({message.json().bytes()}); }
    void clientInitializes();
    void clientRequests(int id, Method method, const Json& params = {});
    /// The id is also the progress token. The tool "read" is read-only.
    void clientCalls(int id, std::string_view tool = "charge");
    void clientCancels(int id);
    void clientLeaves() { listener_->inputEnded(); }
    void upstreamGoesDown(const Failure& failure = failures::refused);
    void upstreamComesBack() { upstream.outage.reset(); }
    void changePolicy(const std::function<void(Policy&)>& change);

    /// Lets time pass for every session of the entry.
    void advance(Duration duration);
    /// Moves the clock while no timer runs.
    void sleep(Duration duration) { entry->time += duration; }

    /// What the client got since the last look, as in "7:ok 8:error tools/list_changed".
    QString told();
    /// The whole of the last message to the client.
    QString lastMessage() const { return messages.back().json().bytes(); }
    State state() const { return session.health().state; }
    Duration retryIn() const { return session.health().retryAt.value_or(entry->time) - entry->time; }

    std::shared_ptr<FakeEntry> entry;
    ScriptedUpstream upstream;
    std::vector<Message> messages;
    std::function<void(const Message&)> onMessage;
    /// Sees each request before the relay does.
    std::function<void(Request&)> onRequest;
    /// As in "+7" for held and "-7" for released.
    QStringList holds;
    /// Once the relay has finished: whether that was clean.
    std::optional<bool> endedCleanly;
    int ticks = 0;

private:
    class Client;

    void take(Request request);
    void record(const Json& line);

    Intake intake_;
    Downstream::Listener* listener_ = nullptr;
    bool isClosed_ = false;
    Instant wakeAt_ = never;
    size_t seen_ = 0;

public:
    Relay relay;
    Session& session = relay.session();
};

Message progressOf(int id);
/// A server's request for the user's consent.
Message question(int id);

} // namespace bk::test
