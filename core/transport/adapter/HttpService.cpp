#include "transport/adapter/HttpService.h"

#include "base/settings/Url.h"
#include "transport/upstream/ReplyFailures.h"
#include "transport/upstream/http/HttpFailure.h"

namespace bk {
namespace {

/// Longer than the connect timeout, so that an unreachable service is reported as that.
constexpr Duration checkTimeout = 12s;

const Headers jsonHeaders{{"Content-Type", "application/json"}, {"Accept", "application/json"}};

/// A plain service has no session to lose.
Failure sessionlessFailureOf(const HttpTransfer& transfer)
{
    Failure failure = failureOf(transfer);
    if (failure.concernsSession())
        failure.code = failure.mayHaveRun() ? ErrorCode::Rejected : ErrorCode::Overloaded;
    return failure;
}

std::expected<Message, Failure> replyIn(HttpTransfer& transfer, Ticket ticket)
{
    if (transfer.error() != HttpTransfer::Error::None)
        return std::unexpected(sessionlessFailureOf(transfer));
    if (!transfer.isSuccess()) {
        // With the call's id, an error is the service's own. Without, a 503 may as well be a gateway's.
        Failure failure = sessionlessFailureOf(transfer);
        const bool isFinal = failure.isRejection() || failure.code == ErrorCode::Unauthorized;
        const std::optional<Message> reply = std::exchange(failure.reply, {});
        if (reply && (isFinal || ticketIn(reply->id()) == ticket))
            return *reply;
        return std::unexpected(failure);
    }
    const ReplyBody body(transfer);
    if (body.messages) {
        for (const Message& message : *body.messages) {
            if (message.isResponse() && (ticketIn(message.id()) == ticket || message.isAnonymousError()))
                return message;
        }
    }
    return std::unexpected(unreadableFailure(body.whyNoReply()));
}

} // namespace

void HttpService::open(Listener& listener)
{
    listener_ = &listener;
    server_.cookies = makeCookieJar();
    check(noTicket);
}

void HttpService::call(Ticket ticket, const RpcCall& call, bool isSafe)
{
    HttpRequest request = server_.post(requestFor(ticket, call), isSafe, jsonHeaders);
    request.limit = limit_;
    auto& transfer = calls_[ticket];
    transfer =
        std::make_unique<HttpTransfer>(server_.client, std::move(request), [this, ticket](HttpTransfer& changed) {
            if (changed.isFinished())
                finish(ticket, changed);
        });
    transfer->setPaused(paused_);
}

/// On this machine an open port is proof enough, and the service sees no request that it might not expect.
/// Elsewhere a proxy or TLS may be what fails, so it gets a GET, to which any status will do.
void HttpService::check(Ticket ticket)
{
    const QUrl& url = server_.endpoint.url();
    const bool isPortEnough = url.scheme() == "http" && isLoopback(url);
    HttpRequest request = server_.request(isPortEnough ? HttpRequest::Verb::Connect : HttpRequest::Verb::Get, {});
    request.timeout = checkTimeout;
    checks_[ticket] = std::make_unique<HttpTransfer>(server_.client, request, [this, ticket](HttpTransfer& transfer) {
        const bool isAbsent =
            transfer.error() == HttpTransfer::Error::Refused || transfer.error() == HttpTransfer::Error::Unreachable;
        checked(ticket, isAbsent ? std::optional(failureOf(transfer)) : std::nullopt);
    });
}

void HttpService::abandon(Ticket ticket)
{
    calls_.erase(ticket);
    checks_.erase(ticket);
}

void HttpService::close()
{
    calls_.clear();
    checks_.clear();
}

void HttpService::setPaused(bool paused)
{
    paused_ = paused;
    for (const auto& [ticket, transfer] : calls_)
        transfer->setPaused(paused);
}

void HttpService::checked(Ticket ticket, const std::optional<Failure>& failure)
{
    checks_.erase(ticket);
    if (ticket == noTicket)
        failure ? listener_->lost(*failure) : listener_->opened();
    else
        failure ? listener_->failed(ticket, *failure) : listener_->accepted(ticket);
}

void HttpService::finish(Ticket ticket, HttpTransfer& transfer)
{
    auto reply = replyIn(transfer, ticket);
    calls_.erase(ticket);
    reply ? listener_->answered(ticket, std::move(*reply)) : listener_->failed(ticket, reply.error());
}

} // namespace bk
