// A Session between a recording client and a scripted upstream, on a fake clock. The session is ticked only at
// the times that it asked for, so a missed wake-up fails a test.
#pragma once

#include "relay/session/Session.h"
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

class SessionFixture : private Session::Host {
public:
    explicit SessionFixture(SessionConfig settings = {}, std::shared_ptr<FakeEntry> shared = {}, unsigned seed = 1);
    ~SessionFixture() override;
    Q_DISABLE_COPY_MOVE(SessionFixture)

    /// Shakes hands, lists the tools and forgets that traffic.
    void connect();
    void clientInitializes();
    void clientRequests(int id, Method method, const Json& params = {});
    /// The id is also the progress token. The tool "read" is read-only.
    void clientCalls(int id, std::string_view tool = "charge");
    void clientCancels(int id);
    void upstreamGoesDown(Cause cause = Cause::Refused);
    void upstreamComesBack() { upstream.outage.reset(); }

    /// Lets time pass for every session of the entry.
    void advance(Duration duration);
    /// Moves the clock while no timer runs.
    void sleep(Duration duration) { entry->time += duration; }

    /// What the client got since the last look, as in "7:ok 8:error tools/list_changed".
    QString told();
    /// The whole of the last message to the client.
    QString lastWords() const { return messages.back().json().bytes(); }
    State state() const { return session.health().state; }
    Duration retryIn() const { return session.health().retryAt.value_or(entry->time) - entry->time; }

    std::shared_ptr<FakeEntry> entry;
    SessionConfig config;
    ScriptedUpstream upstream;
    Session session;
    std::vector<Message> messages;
    std::function<void(const Message&)> onMessage;
    /// As in "+7" for held and "-7" for released.
    QStringList remarks;
    std::optional<Ending> ending;
    int ticks = 0;

private:
    void toClient(const Message& message) override;
    void wakeAt(Instant time) override { wakeAt_ = time; }
    void healthChanged() override {}
    void heldChanged(const Json& id, bool held) override { remarks << (held ? "+" : "-") + id.bytes(); }
    void ended(Ending how) override { ending = how; }

    Instant wakeAt_ = never;
    size_t seen_ = 0;
};

Message progressOf(int id);
/// A server's request for the user's consent.
Message question(int id);

} // namespace bk::test
