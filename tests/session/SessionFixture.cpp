#include "tests/session/SessionFixture.h"

namespace bk::test {
namespace {

SessionConfig named(SessionConfig config)
{
    config.server = "docs";
    return config;
}

} // namespace

SessionFixture::SessionFixture(SessionConfig settings, std::shared_ptr<FakeEntry> shared, unsigned seed)
    : entry(shared ? std::move(shared) : std::make_shared<FakeEntry>()), config(named(std::move(settings))),
      session(*this, *entry, upstream, entry->breaker, config, seed)
{
    entry->sessions.push_back(this);
}

SessionFixture::~SessionFixture()
{
    std::erase(entry->sessions, this);
}

void SessionFixture::connect()
{
    clientInitializes();
    session.fromClient(Message::notification(Method::Initialized));
    clientRequests(-1, Method::ListTools);
    told();
    upstream.heard();
    remarks.clear();
}

void SessionFixture::clientInitializes()
{
    clientRequests(0, Method::Initialize, R"({"protocolVersion":"2025-06-18","capabilities":{}})"_json);
}

void SessionFixture::clientRequests(int id, Method method, const Json& params)
{
    session.fromClient(Message::request(Json::number(id), method, params));
}

void SessionFixture::clientCalls(int id, std::string_view tool)
{
    const Json meta = Json().with("progressToken", Json::number(id));
    clientRequests(id, Method::CallTool, Json::object({{"name", Json::string(tool)}, {"_meta", meta}}));
}

void SessionFixture::clientCancels(int id)
{
    session.fromClient(Message::cancellation(Json::number(id), "no longer needed"));
}

void SessionFixture::upstreamGoesDown(Cause cause)
{
    upstream.outage = {cause, "connection refused"};
    if (upstream.listener != nullptr)
        upstream.listener->lost(*upstream.outage);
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
        next->session.tick();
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

void SessionFixture::toClient(const Message& message)
{
    messages.push_back(message);
    if (onMessage)
        onMessage(message);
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
