#include "transport/upstream/http/StreamableUpstream.h"

#include "base/platform/Log.h"
#include "base/protocol/Revision.h"
#include "transport/upstream/http/HttpFailure.h"

namespace bk {
namespace {

constexpr Duration lingerTime = 1s;
constexpr Duration deleteTimeout = 1s;
constexpr Duration resumeDelay = 100ms;
/// Some servers accept a resumption and then send the reply nowhere. Asking again costs the others nothing.
constexpr Duration resumedSilence = 10s;
constexpr int maxFruitlessResumptions = 3;
/// After 429 the reply is still there.
constexpr int maxThrottledResumptions = 20;

/// The reply may be a stream, and a proxy that compresses a stream holds its events back.
const Headers postHeaders{{"Content-Type", "application/json"},
                          {"Accept", "application/json, text/event-stream"},
                          {"Accept-Encoding", "identity"}};

} // namespace

StreamableUpstream::StreamableUpstream(RemoteServer server)
    : server_(std::move(server)), lingerTimer_([this] { lingering_.clear(); })
{
}

void StreamableUpstream::open(Listener& listener)
{
    listener_ = &listener;
    leaveSession();
    server_.cookies = makeCookieJar();
    failThoseAwaitingEventStream();
    listener.opened();
}

void StreamableUpstream::send(const Outgoing& outgoing)
{
    const Ticket ticket = outgoing.ticket;
    const Message& message = outgoing.message;
    if (message.isRequest())
        isStateless_ = !mayResume() && revision::isStateless(message);
    // To a stateless server, closing the request's stream has said it.
    if (isStateless_ && message.method() == Method::Cancelled)
        return listener_->accepted(ticket);
    Exchange& exchange = exchanges_[ticket];
    exchange.serial = ++lastSerial_;
    exchange.message = message;
    exchange.sessionHeaders =
        isStateless_ && message.isRequest() ? statelessHeaders_.headersFor(message) : sessionHeaders();
    Headers own = postHeaders;
    own.insert(own.end(), exchange.sessionHeaders.begin(), exchange.sessionHeaders.end());
    // The server's revision is not known yet, and a gateway in front of a stateless one routes by this.
    if (message.method() == Method::Initialize)
        own.push_back({"Mcp-Method", "initialize"});
    start(ticket, exchange, server_.post(message.json(), outgoing.isSafe, own));
}

void StreamableUpstream::abandon(Ticket ticket)
{
    exchanges_.erase(ticket);
}

void StreamableUpstream::close(std::function<void()> done)
{
    // A cancellation that is on its way is worth delivering.
    while (!exchanges_.empty()) {
        const auto& [ticket, exchange] = *exchanges_.begin();
        exchange.message.isRequest() ? abandon(ticket) : retire(ticket);
    }
    if (mayResume()) {
        HttpRequest request = server_.request(HttpRequest::Verb::Delete, sessionHeaders());
        request.timeout = deleteTimeout;
        deleteRequest_ = std::make_unique<HttpTransfer>(server_.client, request, [this](HttpTransfer& transfer) {
            if (!transfer.isFinished())
                return;
            deleteRequest_.reset();
            if (const auto closed = std::exchange(closed_, {}))
                closed();
        });
    }
    leaveSession();
    if (deleteRequest_)
        closed_ = std::move(done);
    else if (done)
        done();
}

void StreamableUpstream::setPaused(bool paused)
{
    paused_ = paused;
    for (const auto& [ticket, exchange] : exchanges_) {
        if (exchange.transfer)
            exchange.transfer->setPaused(paused);
    }
    if (stream_)
        stream_->setPaused(paused);
}

void StreamableUpstream::hint(Hint hint)
{
    if (hint == Hint::NetworkChanged)
        server_.client.distrustConnections();
    if (hint == Hint::Established || (hint == Hint::NetworkChanged && stream_))
        openEventStream();
}

void StreamableUpstream::openEventStream()
{
    if (!stream_) {
        stream_ = std::make_unique<EventStream>(server_, sessionHeaders());
        QObject::connect(stream_.get(), &EventStream::received,
                         [this](const Message& message) { route(message, noTicket); });
        QObject::connect(stream_.get(), &EventStream::lost,
                         [this](const Failure& failure) { listener_->lost(failure); });
        QObject::connect(stream_.get(), &EventStream::interrupted, [this] { failThoseAwaitingEventStream(); });
        stream_->setPaused(paused_);
    }
    stream_->open();
}

void StreamableUpstream::failThoseAwaitingEventStream()
{
    const auto awaits = [](const auto& item) { return item.second.awaitsEventStream; };
    for (auto next = std::ranges::find_if(exchanges_, awaits); next != exchanges_.end();
         next = std::ranges::find_if(exchanges_, awaits))
        fail(next->first,
             Failure::maybeRan(ErrorCode::ConnectionCut, "the event stream that was to carry the reply ended"));
}

bool StreamableUpstream::isOpen(Ticket ticket, quint64 serial) const
{
    const auto found = exchanges_.find(ticket);
    return found != exchanges_.end() && found->second.serial == serial;
}

Headers StreamableUpstream::sessionHeaders() const
{
    static const QByteArray sessionName = "Mcp-Session-Id";
    static const QByteArray revisionName = "MCP-Protocol-Version";
    Headers headers;
    if (!sessionId_.isEmpty())
        headers.push_back({sessionName, sessionId_});
    if (!revision_.isEmpty())
        headers.push_back({revisionName, revision_});
    return headers;
}

void StreamableUpstream::start(Ticket ticket, Exchange& exchange, HttpRequest request)
{
    exchange.transfer = std::make_unique<HttpTransfer>(
        server_.client, std::move(request), [this, ticket](HttpTransfer& transfer) { onChange(ticket, transfer); });
    exchange.transfer->setPaused(paused_);
}

void StreamableUpstream::onChange(Ticket ticket, HttpTransfer& transfer)
{
    const auto found = exchanges_.find(ticket);
    if (found == exchanges_.end() || found->second.transfer.get() != &transfer) {
        transfer.takeBody();
        if (transfer.isFinished())
            lingering_.erase(ticket);
        return;
    }
    Exchange& exchange = found->second;
    if (transfer.isSuccess() && !exchange.message.isRequest()) {
        retire(ticket);
        return listener_->accepted(ticket);
    }
    const bool isDeferred = transfer.status() == 202 && transfer.isFinished() && !transfer.isEventStream()
                            && !transfer.body().contains("jsonrpc");
    if (isDeferred && stream_ && stream_->isAlive()) {
        exchange.awaitsEventStream = true;
        return exchange.transfer.reset();
    }
    if (transfer.isSuccess() && exchange.message.method() == Method::Initialize && !exchange.resumption)
        sessionId_ = transfer.header("Mcp-Session-Id");
    if (transfer.isSuccess() && transfer.isEventStream())
        return onEvents(ticket, transfer);
    if (!transfer.isFinished())
        return;
    // The call was running when its stream broke, and no status of a later GET can undo that.
    if (exchange.resumption)
        return resumeOrFail(ticket,
                            "the reply stream broke off and could not be resumed: " + failureOf(transfer).detail);
    if (transfer.isSuccess() && transfer.error() == HttpTransfer::Error::None)
        return onBody(ticket, transfer);

    Failure failure = failureOf(transfer);
    const bool isUnknownMethod = failure.reply && failure.reply->hasError(RpcError::MethodNotFound);
    const bool isHandshake = exchange.message.method() == Method::Initialize;
    if (failure.code == ErrorCode::NotFound && !isHandshake
        && (isUnknownMethod || (!mayResume() && failure.mayHaveRun())))
        failure.code = ErrorCode::SessionInDoubt;
    // With its own id, an error is the call's reply, whatever the status.
    if (failure.isRejection() && failure.reply && !isHandshake && ticketIn(failure.reply->id()) == ticket)
        return route(*failure.reply, ticket);
    fail(ticket, failure);
}

void StreamableUpstream::onEvents(Ticket ticket, HttpTransfer& transfer)
{
    Exchange& exchange = exchanges_.at(ticket);
    const quint64 serial = exchange.serial;
    const QByteArray lastEventId = exchange.source.parser().lastEventId();
    std::vector<Event> events = exchange.source.read(transfer);
    // A server that sets a retry time ends its streams on purpose, to be polled.
    if (exchange.source.parser().lastEventId() != lastEventId
        || (exchange.source.parser().retry() && transfer.isFinished()))
        exchange.fruitlessResumptions = 0;
    if (exchange.resumption)
        exchange.resumption->startIn(resumedSilence);
    const bool isOversize = exchange.source.parser().isOversize() || transfer.error() == HttpTransfer::Error::TooLarge;
    const bool isFinished = transfer.isFinished();
    const QString cut = transfer.errorText();

    for (Event& event : events) {
        // Some HTTP+SSE servers open their stream whatever the request's method.
        if (event.type == "endpoint" && isOpen(ticket, serial))
            return fail(ticket, {Delivery::MaybeRan, ErrorCode::WrongUrl,
                                 "it speaks the older HTTP+SSE transport; pass --transport sse", 405});
        if (!event.isMessage() || !isOpen(ticket, serial))
            continue;
        const QByteArray ends = endsOf(event.data);
        if (const auto messages = messagesIn(std::move(event.data))) {
            for (const Message& message : *messages)
                route(message, ticket);
        } else if (ticketIn(salvageId(ends)) == ticket) {
            fail(ticket, unreadableFailure(messages.error()));
        } else {
            qCWarning(lcBridge).noquote() << "skipped an event, because" << messages.error();
        }
    }
    if (!isOpen(ticket, serial))
        return;
    if (isOversize)
        fail(ticket, oversizeFailure());
    else if (isFinished)
        resumeOrFail(ticket, cut.isEmpty() ? "its stream ended early" : cut);
}

void StreamableUpstream::onBody(Ticket ticket, HttpTransfer& transfer)
{
    const quint64 serial = exchanges_.at(ticket).serial;
    const int status = transfer.status();
    const ReplyBody body(transfer);
    if (body.messages) {
        for (const Message& message : *body.messages)
            route(message, ticket);
    }
    if (!isOpen(ticket, serial))
        return;
    const QString what = "HTTP %1 with a body that is not the reply, because %2";
    fail(ticket,
         {Delivery::MaybeRan, ErrorCode::WrongUrl, what.arg(QString::number(status), body.whyNoReply()), status});
}

void StreamableUpstream::resumeOrFail(Ticket ticket, const QString& why)
{
    Exchange& exchange = exchanges_.at(ticket);
    const EventParser& parser = exchange.source.parser();
    const int status = exchange.transfer->status();
    const bool isRefused = status / 100 == 4 && status != 408 && status != 409 && status != 429;
    const Duration retryAfter = exchange.transfer->retryAfter();
    if (parser.lastEventId().isEmpty() || revision::isStateless(exchange.message) || isRefused
        || ++exchange.fruitlessResumptions > (status == 429 ? maxThrottledResumptions : maxFruitlessResumptions))
        return fail(ticket, Failure::maybeRan(ErrorCode::ConnectionCut, why));
    exchange.transfer.reset();
    if (exchange.message.method() == Method::Initialize)
        exchange.sessionHeaders = sessionHeaders();
    exchange.resumption = std::make_unique<Timer>([this, ticket, &exchange] {
        if (exchange.transfer && !paused_)
            return resumeOrFail(ticket, "the reply stream broke off, and stayed silent when it was resumed");
        if (!exchange.transfer)
            start(ticket, exchange, exchange.source.reopening(server_, exchange.sessionHeaders));
        exchange.resumption->startIn(resumedSilence);
    });
    exchange.resumption->startIn(
        std::max(retryAfter, parser.retry().value_or(resumeDelay * exchange.fruitlessResumptions)));
}

void StreamableUpstream::route(const Message& message, Ticket origin)
{
    if (!message.isResponse())
        return listener_->received(message, origin);
    // An error with no id belongs to the request whose response it is in.
    const auto found = exchanges_.find(message.isAnonymousError() ? origin : ticketIn(message.id()));
    if (found == exchanges_.end() || !found->second.message.isRequest())
        return;

    const Ticket ticket = found->first;
    const bool isHandshake = found->second.message.method() == Method::Initialize;
    if (message.error()) {
        const QString words = message.error()["message"].toText();
        // An error from a resumed stream comes from a session that lives, about a call that ran.
        const bool isDoubtful = words.contains("session", Qt::CaseInsensitive) && !found->second.resumption;
        if (message.isAnonymousError() || isDoubtful)
            return fail(ticket, {Delivery::MaybeRan,
                                 isDoubtful ? ErrorCode::SessionInDoubt : ErrorCode::Rejected,
                                 log::excerpt(words),
                                 200,
                                 {},
                                 message});
    } else if (isHandshake) {
        const QByteArray named = message.result()["protocolVersion"].toText().toUtf8();
        revision_ = isHeaderName(named) ? named : QByteArray();
        if (revision_.toStdString() == revision::stateless)
            leaveSession();
    }
    const Message& request = found->second.message;
    const bool namesHeaders =
        request.method() == Method::ListTools && message.result() && revision::isStateless(request);
    retire(ticket);
    listener_->replied(ticket, namesHeaders ? message.withResult(statelessHeaders_.learn(message.result())) : message);
}

void StreamableUpstream::fail(Ticket ticket, const Failure& failure)
{
    exchanges_.erase(ticket);
    listener_->failed(ticket, failure);
}

void StreamableUpstream::retire(Ticket ticket)
{
    auto transfer = std::move(exchanges_.extract(ticket).mapped().transfer);
    if (!transfer || transfer->isFinished())
        return;
    transfer->setPaused(false);
    lingering_.insert_or_assign(ticket, std::move(transfer));
    lingerTimer_.ensureStartedIn(lingerTime);
}

void StreamableUpstream::leaveSession()
{
    stream_.reset();
    sessionId_.clear();
    revision_.clear();
}

} // namespace bk
