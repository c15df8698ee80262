#include "tests/session/SessionFixture.h"

#include "relay/filters/pager/ResultStore.h"

namespace bk::test {
namespace {

Policy named(Policy policy)
{
    policy.server = "docs";
    return policy;
}

} // namespace

class SessionFixture::Client final : public Downstream {
public:
    explicit Client(SessionFixture& fixture) : fixture_(fixture) {}

    void open(Listener& listener) override { fixture_.listener_ = &listener; }
    void send(const Message& message) override { fixture_.record(message.json()); }
    void close(std::function<void()> done) override
    {
        fixture_.isClosed_ = true;
        done();
    }

private:
    SessionFixture& fixture_;
};

SessionFixture::SessionFixture(Policy policy, std::shared_ptr<FakeEntry> shared, unsigned seed)
    : entry(shared ? std::move(shared) : std::make_shared<FakeEntry>()),
      intake_(
          *entry, [this](Request request) { take(std::move(request)); },
          [this](const Message& message) { listener_->notified(message); },
          [this](const Json& line, const Json& part, const Json& id) {
              record(part ? line.replaced(part, id) : line);
          }),
      relay({.downstream = std::make_unique<Client>(*this),
             .upstream = borrowed(upstream),
             .policy = named(std::move(policy)),
             .clock = *entry,
             .breaker = entry->breaker,
             .results = std::make_shared<ResultStore>(*entry),
             .seed = seed})
{
    entry->sessions.push_back(this);
    QObject::connect(&relay, &Relay::tickWanted, [this](Instant time) { wakeAt_ = time; });
    QObject::connect(&relay, &Relay::finished, [this](bool isClean) { endedCleanly = isClean; });
    relay.start();
}

SessionFixture::~SessionFixture()
{
    isClosed_ = true;
    std::erase(entry->sessions, this);
}

void SessionFixture::connect()
{
    clientInitializes();
    clientSends(Message::notification(Method::Initialized));
    clientRequests(-1, Method::ListTools);
    told();
    upstream.heard();
    holds.clear();
}

void SessionFixture::clientInitializes()
{
    clientRequests(0, Method::Initialize, R"({"protocolVersion":"2025-06-18","capabilities":{}})"_json);
}

void SessionFixture::clientRequests(int id, Method method, const Json& params)
{
    clientSends(Message::request(Json::number(id), method, params));
}

void SessionFixture::clientCalls(int id, std::string_view tool)
{
    const Json meta = Json().with("progressToken", Json::number(id));
    clientRequests(id, Method::CallTool, Json::object({{"name", Json::string(tool)}, {"_meta", meta}}));
}

void SessionFixture::clientCancels(int id)
{
    clientSends(Message::cancellation(Json::number(id), "no longer needed"));
}

void SessionFixture::upstreamGoesDown(const Failure& failure)
{
    upstream.outage = failure;
    if (upstream.listener != nullptr)
        upstream.listener->lost(*upstream.outage);
}

void SessionFixture::changePolicy(const std::function<void(Policy&)>& change)
{
    Policy policy = relay.policy();
    change(policy);
    relay.setPolicy(policy);
}

void SessionFixture::advance(Duration duration)
{
    constexpr int maxTicks = 100'000;
    const Instant end = entry->time + duration;
    for (;;) {
        SessionFixture* next = std::ranges::min(entry->sessions, {}, &SessionFixture::wakeAt_);
        if (next->wakeAt_ > end)
            break;
        entry->time = std::max(entry->time, std::exchange(next->wakeAt_, never));
        if (++next->ticks > maxTicks)
            qFatal("the session wakes without end");
        next->relay.tick();
    }
    entry->time = end;
}

QString SessionFixture::told()
{
    QStringList words;
    for (; seen_ < messages.size(); ++seen_) {
        const Message& message = messages[seen_];
        const bool isError = message.error() || message.result()["isError"].isTrue();
        words << (message.isResponse() ? QString(message.id().bytes() + (isError ? ":error" : ":ok"))
                                       : shortName(message));
    }
    return words.join(' ');
}

void SessionFixture::take(Request request)
{
    request.onHeld = [this, id = request.message.id()](bool isHeld) { holds << (isHeld ? "+" : "-") + id.bytes(); };
    if (onRequest)
        onRequest(request);
    listener_->requested(std::move(request));
}

void SessionFixture::record(const Json& line)
{
    if (isClosed_)
        return;
    for (const Json& json : line.isArray() ? line.elements() : std::vector{line}) {
        const Message message = Message::from(json).value();
        messages.push_back(message);
        if (onMessage)
            onMessage(message);
    }
}

Message progressOf(int id)
{
    return Message::notification(Method::Progress, Json().with("progressToken", Json::number(id)));
}

Message question(int id)
{
    return Message::from(R"({"jsonrpc":"2.0","method":"elicitation/create"})"_json.with("id", Json::number(id)))
        .value();
}

} // namespace bk::test
