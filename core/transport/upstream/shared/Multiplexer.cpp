// The shared process: who has it open, its one handshake, and its crashes.
#include "transport/upstream/shared/Multiplexer.h"

#include "base/protocol/Revision.h"

namespace bk {
namespace {

/// The handshake also speaks for clients that have yet to come, so it declares what any of them may answer.
/// That leaves out roots: a server keeps them, and one client's folders would become every client's.
Message sharedHandshake()
{
    const Json params = revision::ownHandshake().params();
    return Message::request("0"_json, Method::Initialize,
                            params.with("capabilities", R"({"sampling":{},"elicitation":{}})"_json));
}

} // namespace

class Multiplexer::ClientUpstream final : public Upstream {
public:
    explicit ClientUpstream(Multiplexer& owner) : owner_(owner), client_(owner.clients_.emplace(owner.clients_.end()))
    {
    }
    // NOLINTNEXTLINE(bugprone-exception-escape): only a lack of memory throws here.
    ~ClientUpstream() override
    {
        owner_.close(*client_, {});
        if (const auto last = owner_.abandonedAt_.extract(&*client_))
            owner_.abandonedAt_[nullptr] = std::max(owner_.abandonedAt_[nullptr], last.mapped());
        owner_.clients_.erase(client_);
    }
    Q_DISABLE_COPY_MOVE(ClientUpstream)

    void open(Listener& listener) override { owner_.open(*client_, listener); }
    void send(const Outgoing& outgoing) override { owner_.send({outgoing, &*client_}); }
    void abandon(Ticket ticket) override { owner_.abandon(*client_, ticket); }
    void close(std::function<void()> done) override { owner_.close(*client_, std::move(done)); }
    void setPaused(bool paused) override { client_->setPaused(paused); }
    std::optional<qint64> pid() const override { return owner_.server_.pid(); }

private:
    Multiplexer& owner_;
    std::list<AttachedClient>::iterator client_;
};

// Each Session backs off by itself, but together they would start a crashing server once each. The wait that they
// share is shorter than theirs by more than the jitter, so that it never holds back the first of them.
Multiplexer::Multiplexer(std::unique_ptr<Upstream> transport, const Clock& clock, Duration retryInterval)
    : server_(std::move(transport), retryInterval), clock_(clock), restarts_(Backoff(retryInterval * 7 / 10))
{
}

std::unique_ptr<Upstream> Multiplexer::makeUpstream()
{
    return std::make_unique<ClientUpstream>(*this);
}

void Multiplexer::open(AttachedClient& client, Listener& listener)
{
    client.listener = &listener;
    const bool givesUpOnHandshake = client.isOpen && phase_ != Phase::Starting && !handshakeReply_.result();
    endSession(client);
    if (givesUpOnHandshake)
        lost(Failure::notSent(ErrorCode::Unreachable, "it did not complete the handshake"));
    if (const Instant now = clock_.now(); phase_ == Phase::Down && now < startsFrom_)
        return listener.lost({.delivery = Delivery::NotSent,
                              .code = ErrorCode::ProcessEnded,
                              .detail = lastCrash_,
                              .retryAfter = startsFrom_ - now});
    client.isOpen = true;
    if (phase_ == Phase::Down)
        start();
    else if (phase_ != Phase::Starting)
        listener.opened();
}

void Multiplexer::close(AttachedClient& client, std::function<void()> done)
{
    std::erase_if(early_, [&client](const ClientMessage& item) { return item.client == &client; });
    std::vector<Ticket> calls;
    for (const auto& [ticket, item] : sent_) {
        if (item.client == &client)
            calls.push_back(ticket);
    }
    // Nothing that follows may reach a listener that is gone.
    client.isOpen = false;
    for (const Ticket ticket : calls) {
        sendOwn(Message::cancellation(idFor(ticket), "The client has left."));
        abandon(client, ticket);
    }
    endSession(client);

    const bool isLast = std::ranges::none_of(clients_, &AttachedClient::isOpen);
    if (isLast && phase_ != Phase::Down)
        stop();
    if (done && isLast && isStopping_)
        client.closed = std::move(done);
    else if (done)
        done();
}

/// Ends a client's upstream session. Its calls in flight go on.
void Multiplexer::endSession(AttachedClient& client)
{
    client.isOpen = client.hasShakenHands = false;
    client.level = {};
    std::vector<Json> unanswered;
    for (const auto& [key, question] : questions_) {
        if (question.client == &client)
            unanswered.push_back(question.id);
    }
    for (const Json& id : unanswered)
        refuseQuestion(id, "The client has left.");
    for (const auto& [uri, isAgreed] : std::exchange(client.uris, {})) {
        if (!isSubscribed(uri)) {
            sendOwn(Message::request("0"_json, Method::Unsubscribe, Json::object({{"uri", Json::string(uri)}})));
        }
    }
}

void Multiplexer::start()
{
    phase_ = Phase::Starting;
    startedAt_ = clock_.now();
    handshakeReply_ = {};
    server_.open(*this);
}

void Multiplexer::stop()
{
    phase_ = Phase::Down;
    handshake_ = noTicket;
    isStopping_ = true;
    server_.close([this] { finishClosing(); });
}

void Multiplexer::finishClosing()
{
    isStopping_ = false;
    for (AttachedClient& client : clients_) {
        if (const auto closed = std::exchange(client.closed, {}))
            closed();
    }
}

void Multiplexer::opened()
{
    phase_ = Phase::ShakingHands;
    const Outgoing handshake = Outgoing::of(sharedHandshake());
    const Ticket ticket = handshake_ = handshake.ticket;
    for (const AttachedClient& client : clients_) {
        if (client.isOpen && handshake_ == ticket)
            client.listener->opened();
    }
    if (handshake_ == ticket)
        server_.send(handshake);
}

void Multiplexer::lost(const Failure& failure)
{
    phase_ = Phase::Down;
    handshake_ = noTicket;
    questions_.clear();
    if (failure.isCrash()) {
        lastCrash_ = failure.detail;
        startsFrom_ = clock_.now() + restarts_.afterCrash(clock_.now() - startedAt_);
    }
    // All must have left the old process before the first to hear of it starts the next.
    std::vector<Listener*> listeners;
    for (AttachedClient& client : clients_) {
        if (client.isOpen)
            listeners.push_back(client.listener);
        endSession(client);
    }
    const std::deque<ClientMessage> unsent = std::exchange(early_, {});
    for (Listener* listener : listeners)
        listener->lost(failure);
    for (const ClientMessage& item : unsent)
        item.client->listener->failed(item.ticket, Failure::notSent(ErrorCode::ProcessEnded, failure.detail));
}

void Multiplexer::handshakeAnswered(const Message& reply)
{
    phase_ = Phase::Up;
    handshake_ = noTicket;
    handshakeReply_ = reply;
    if (reply.result()) {
        sendOwn(Message::notification(Method::Initialized));
        server_.hint(Hint::Established);
        emit cameUp();
    }
    while (phase_ == Phase::Up && !early_.empty()) {
        ClientMessage item = std::move(early_.front());
        early_.pop_front();
        send(std::move(item));
    }
}

Message Multiplexer::handshakeReplyFor(const Message& initialize) const
{
    Json result = handshakeReply_.result();
    if (!result)
        return handshakeReply_;
    // Revisions are dates, and a client cannot take a later one than it asked for.
    const Json asked = revision::negotiate(initialize.param("protocolVersion"));
    if (asked.toString() < result["protocolVersion"].toString())
        result = result.with("protocolVersion", asked);
    // The server would show each client the tasks of all.
    return Message::reply(initialize.id(), result.with("capabilities", result["capabilities"].without("tasks")));
}

} // namespace bk
