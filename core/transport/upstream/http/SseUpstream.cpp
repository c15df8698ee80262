#include "transport/upstream/http/SseUpstream.h"

#include "base/platform/Log.h"
#include "base/settings/Url.h"
#include "transport/upstream/http/HttpFailure.h"

namespace bk {
namespace {

constexpr Duration endpointTimeout = 10s;
constexpr const char* streamEnded = "its event stream ended";

} // namespace

SseUpstream::SseUpstream(RemoteServer server)
    : server_(std::move(server)), endpointTimer_([this] {
          leave(Failure::notSent(ErrorCode::Unreachable,
                                 "its event stream named no endpoint; a proxy may be buffering it"));
      })
{
}

void SseUpstream::open(Listener& listener)
{
    listener_ = &listener;
    leave();
    source_ = {};
    server_.cookies = makeCookieJar();
    openedAt_ = systemClock().now();
    stream_ = std::make_unique<HttpTransfer>(server_.client, source_.reopening(server_, {}),
                                             [this](HttpTransfer& transfer) { onStream(transfer); });
    stream_->setPaused(paused_);
    endpointTimer_.startIn(endpointTimeout);
}

void SseUpstream::send(const Outgoing& outgoing)
{
    const Ticket ticket = outgoing.ticket;
    const Message& message = outgoing.message;
    if (!endpoint_)
        return listener_->failed(ticket, Failure::notSent(ErrorCode::ConnectionRefused, streamEnded));
    HttpRequest request = server_.post(message.json(), outgoing.isSafe, {{"Content-Type", "application/json"}});
    request.endpoint = *endpoint_;
    // The reply may overtake the POST's own response.
    if (message.isRequest())
        outstanding_.add(ticket);
    posts_[ticket] = {std::make_unique<HttpTransfer>(server_.client, std::move(request),
                                                     [this, ticket](HttpTransfer& post) { onPosted(ticket, post); }),
                      message.isRequest()};
}

void SseUpstream::abandon(Ticket ticket)
{
    posts_.erase(ticket);
    outstanding_.remove(ticket);
}

void SseUpstream::close(std::function<void()> done)
{
    posts_.clear();
    outstanding_.takeAll();
    leave();
    if (done)
        done();
}

void SseUpstream::setPaused(bool paused)
{
    paused_ = paused;
    if (stream_)
        stream_->setPaused(paused);
}

void SseUpstream::hint(Hint hint)
{
    if (hint == Hint::NetworkChanged)
        server_.client.distrustConnections();
}

void SseUpstream::leave(const std::optional<Failure>& loss)
{
    ++generation_;
    stream_.reset();
    endpoint_.reset();
    endpointTimer_.stop();
    std::vector<Ticket> unanswered;
    for (const auto& [ticket, request] : outstanding_.takeAll()) {
        // A POST that is under way may yet turn out not to have left.
        if (const auto post = posts_.find(ticket); post != posts_.end())
            post->second.isOrphan = true;
        else
            unanswered.push_back(ticket);
    }
    if (loss)
        listener_->lost(*loss);
    for (const Ticket ticket : unanswered)
        listener_->failed(ticket, Failure::maybeRan(ErrorCode::ConnectionCut, streamEnded));
}

void SseUpstream::onStream(HttpTransfer& transfer)
{
    if (!transfer.isSuccess() || !transfer.isEventStream()) {
        if (transfer.isFinished())
            leave(failureOf(transfer));
        return;
    }
    const bool isFinished = transfer.isFinished();
    const quint64 generation = generation_;
    for (const Event& event : source_.read(transfer)) {
        if (generation == generation_)
            onEvent(event);
    }
    if (generation != generation_)
        return;
    if (source_.parser().isOversize()) {
        // The stream cannot say whose reply it was, and a safe call that is repeated would only break the next one.
        const auto requests = outstanding_.takeAll();
        leave(Failure::refused(ErrorCode::SessionLost, oversizeFailure().detail));
        for (const auto& [ticket, request] : requests)
            listener_->failed(ticket, oversizeFailure());
    } else if (isFinished) {
        // A server that ends its streams at once must not be greeted again at once.
        const bool wasBrief = systemClock().now() - openedAt_ < 1s;
        leave(Failure::notSent(wasBrief ? ErrorCode::ConnectionRefused : ErrorCode::SessionLost, streamEnded));
    }
}

void SseUpstream::onEvent(const Event& event)
{
    if (event.type == "endpoint" && !endpoint_) {
        const QUrl& base = server_.endpoint.url();
        QUrl url = base.resolved(QUrl(QString::fromUtf8(event.data).trimmed()));
        if (!isSameOrigin(base, url)) {
            const QString detail = "it wants messages sent to another origin, %1, which would get your headers";
            return leave(Failure::permanent({ErrorCode::WrongUrl, detail.arg(log::excerpt(displayUrl(url)))}));
        }
        url.setUserInfo(base.userInfo());
        endpoint_ = server_.endpoint.at(url);
        endpointTimer_.stop();
        return listener_->opened();
    }
    if (!event.isMessage())
        return;
    if (const auto messages = messagesIn(event.data)) {
        for (const Message& message : *messages)
            outstanding_.route(message, *listener_);
    } else if (!outstanding_.failByText(event.data, unreadableFailure(messages.error()), *listener_)) {
        qCWarning(lcBridge).noquote() << "skipped an event, because" << messages.error();
    }
}

void SseUpstream::onPosted(Ticket ticket, HttpTransfer& transfer)
{
    if (!transfer.isFinished())
        return;
    const Post post = std::move(posts_.extract(ticket).mapped());
    if (!transfer.isSuccess()) {
        if (!post.isRequest || post.isOrphan || outstanding_.remove(ticket))
            listener_->failed(ticket, failureOf(transfer));
    } else if (post.isOrphan) {
        listener_->failed(ticket, Failure::maybeRan(ErrorCode::ConnectionCut, streamEnded));
    } else if (!post.isRequest) {
        listener_->accepted(ticket);
    }
}

} // namespace bk
