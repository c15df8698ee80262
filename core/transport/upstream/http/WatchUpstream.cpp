#include "transport/upstream/http/WatchUpstream.h"

#include "base/settings/Url.h"
#include "transport/upstream/http/HttpFailure.h"

namespace bk {
namespace {

/// Whether a 404's body is what web frameworks and proxies send for a path that they do not serve.
bool isPageNotFound(const QByteArray& body)
{
    return !body.contains("session") && (body.contains("not found") || body.contains("<html"));
}

/// Whether a 401 or 403 is about the made-up session, and not about the credentials.
bool isAboutSession(const Failure& failure)
{
    return failure.code == ErrorCode::Unauthorized && failure.challenge.isEmpty()
           && failure.detail.contains("session", Qt::CaseInsensitive);
}

} // namespace

WatchUpstream::WatchUpstream(RemoteServer server, Transport transport)
    : server_(std::move(server)), isSse_(transport == Transport::Sse || server_.endpoint.url().path().endsWith("/sse"))
{
}

void WatchUpstream::open(Listener& listener)
{
    listener_ = &listener;
    listener.opened();
}

void WatchUpstream::send(const Outgoing& outgoing)
{
    const Ticket ticket = outgoing.ticket;
    if (!outgoing.message.isRequest())
        return listener_->accepted(ticket);

    // Python's SDK starts a session for any request that names none.
    HttpRequest request = server_.post(Message::request(idFor(ticket), Method::Ping).json(), true,
                                       {{"Content-Type", "application/json"},
                                        {"Accept", "application/json, text/event-stream"},
                                        {"Mcp-Session-Id", "none"}});
    if (const QUrl& url = server_.endpoint.url();
        outgoing.message.method() == Method::Ping && url.scheme() == "http" && isLoopback(url))
        request.verb = HttpRequest::Verb::Connect;
    auto& transfer = transfers_[ticket];
    transfer = std::make_unique<HttpTransfer>(server_.client, std::move(request),
                                              [this, ticket](HttpTransfer& changed) { onChange(ticket, changed); });
}

void WatchUpstream::close(std::function<void()> done)
{
    transfers_.clear();
    if (done)
        done();
}

void WatchUpstream::onChange(Ticket ticket, HttpTransfer& transfer)
{
    if (!transfer.isFinished() && !transfer.isEventStream())
        return;
    const std::optional<Failure> fault = faultIn(transfer);
    transfers_.erase(ticket);
    fault ? listener_->failed(ticket, *fault) : listener_->replied(ticket, Message::reply(idFor(ticket), "{}"_json));
}

std::optional<Failure> WatchUpstream::faultIn(HttpTransfer& transfer) const
{
    const int status = transfer.status();
    const bool isWhole = transfer.error() == HttpTransfer::Error::None;
    if (isWhole && (status == 0 || status == 202 || (transfer.isSuccess() && transfer.isEventStream())))
        return {};
    if (isWhole && transfer.isSuccess()) {
        const ReplyBody body(transfer);
        const QString detail = "its answer is not the reply, because " + body.whyNoReply();
        return body.messages ? std::nullopt
                             : std::optional(Failure{Delivery::MaybeRan, ErrorCode::WrongUrl, detail, status});
    }

    // A server that wants a session, or speaks HTTP+SSE, turns the ping away.
    const Failure failure = failureOf(transfer);
    const bool isTurnedAway =
        failure.code == ErrorCode::SessionInDoubt || status == 405 || isAboutSession(failure)
        || (failure.isRejection() && (failure.reply || status / 100 == 4))
        || (status == 404 && (failure.reply || isSse_ || !isPageNotFound(transfer.body().toLower())));
    return isTurnedAway ? std::nullopt : std::optional(failure);
}

} // namespace bk
