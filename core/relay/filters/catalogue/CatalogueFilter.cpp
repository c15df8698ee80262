#include "relay/filters/catalogue/CatalogueFilter.h"

#include <ranges>

namespace bk {
namespace {

/// A server that takes longer than this counts as absent.
constexpr Duration slowTime = 2s;
/// Some older servers never answer `server/discover`.
constexpr Duration discoverTime = 5s;
constexpr Duration placeholderTime = 20s;

/// Python's SDK refuses `server/discover` as a request with invalid params.
bool saysUnknownMethod(const Message& request, const Message& reply)
{
    return reply.hasError(RpcError::MethodNotFound)
           || (request.method() == Method::Discover && reply.hasError(RpcError::InvalidParams));
}

/// What an older server would say to `server/discover`. It makes the client fall back to the handshake.
Message asUnknownMethod(const Message& request, const QString& text)
{
    return Message::errorReply(request.id(), RpcError::MethodNotFound, text);
}

} // namespace

void CatalogueFilter::onRequest(Request request)
{
    if (!describesServer(request.method()))
        return sendUp(std::move(request));
    if (request.method() == Method::Initialize)
        listings_.forgetShown();

    std::optional<Reply> reply;
    if (const auto fresh = server_.status == Status::Stopped ? listings_.freshReply(request.message) : std::nullopt)
        reply = Reply{*fresh};
    else if (server_.status != Status::Failed)
        reply = replyWithoutServer(request);
    if (!reply)
        return forward(std::move(request));
    if (request.method() == Method::Initialize)
        sendUp(request.message);
    answer(std::move(request), *reply);
}

void CatalogueFilter::onServerState(const ServerState& state)
{
    const ServerState before = std::exchange(server_, state);
    if (state.handshake && state.handshake != before.handshake && context().handshake)
        listings_.learn(Message::request("0"_json, Method::Initialize), state.handshake);
    if (state.generation != before.generation)
        listAgainAt_ = context().now();
    if (state.status == Status::Up)
        substitute_ = Substitute::None;
    onTick();
}

void CatalogueFilter::onTick()
{
    for (const int number : std::ranges::to<std::vector>(std::views::keys(waiting_))) {
        const auto found = waiting_.find(number);
        if (const auto reply = found != waiting_.end() ? replyWithoutServer(found->second.request) : std::nullopt) {
            Waiting waiting = std::move(waiting_.extract(found).mapped());
            waiting.copy.cancel();
            answer(std::move(waiting.request), *reply);
        }
    }
    if (server_.status == Status::Up && context().hasReached(listAgainAt_))
        listAgain();
}

void CatalogueFilter::forward(Request request)
{
    const int number = ++lastNumber_;
    Request copy = request.fork(request.message, [this, number](Reply& reply) { serverReplied(number, reply); });
    request.onCancel([this, number](const Message&) { waiting_.erase(number); });
    context().wakeBy(request.receivedAt + slowTime);
    waiting_.emplace(number, Waiting{std::move(request), copy.handle()});
    sendUp(std::move(copy));
}

void CatalogueFilter::serverReplied(int number, Reply& reply)
{
    Request request = std::move(waiting_.extract(number).mapped().request);
    const Message& asked = request.message;
    // A captive portal gives a wrong certificate too, and a client that starts behind one should keep its tools.
    const bool isCertificateFault =
        reply.failure == ErrorCode::UntrustedCertificate || reply.failure == ErrorCode::WrongCertificateName;
    if (const Json remembered = isCertificateFault ? listings_.recall(asked) : Json())
        reply = {Message::reply(asked.id(), remembered)};
    else if (reply.message.result())
        listings_.learn(asked, reply.message.result());
    else if (reply.failure && asked.method() == Method::Discover)
        reply.message = asUnknownMethod(asked, reply.message.error()["message"].toText());
    else if (saysUnknownMethod(asked, reply.message))
        listings_.learnUnknown(asked);
    answer(std::move(request), reply);
}

/// Nothing while the server should be given more time, or nothing can be said in its place.
std::optional<Reply> CatalogueFilter::replyWithoutServer(const Request& request)
{
    const Message& message = request.message;
    const bool isUp = server_.status == Status::Up;
    const bool isOff = server_.status == Status::Off;
    const bool hasSubstituted = substitute_ != Substitute::None;
    const bool isAbsent = isOff || hasSubstituted || server_.status == Status::Down || server_.status == Status::Failed;
    const auto hasWaited = [&](Duration time) { return context().hasReached(request.receivedAt + time); };
    if (!isAbsent && !hasWaited(slowTime))
        return {};

    Json result = listings_.recall(message);
    Substitute given = Substitute::Remembered;
    if (!result && message.method() == Method::Discover) {
        if (!isAbsent && !hasWaited(discoverTime))
            return {};
        const QString text = "Bridgekeeper: the MCP server %1 did not answer server/discover.";
        return Reply{asUnknownMethod(message, text.arg(policy().server)), ErrorCode::TimedOut};
    }
    // An empty list in place of a known one would take the client's tools away.
    const bool mayBeEmpty = !isUp && context().handshake && !message.param("cursor")
                            && (message.method() == Method::Initialize || hasSubstituted || isOff);
    if (!result && mayBeEmpty && (isOff || substitute_ == Substitute::EmptyHandshake || hasWaited(placeholderTime))) {
        result = Listings::placeholder(message, policy().server);
        given = message.method() == Method::Initialize ? Substitute::EmptyHandshake : given;
    }
    if (!result)
        return {};
    substitute_ = isUp ? substitute_ : std::max(substitute_, given);
    listAgainAt_ = context().now();
    context().wakeBy(listAgainAt_);
    return Reply{Message::reply(message.id(), result)};
}

void CatalogueFilter::answer(Request request, Reply reply)
{
    if (const Json result = reply.message.result())
        reply.message = reply.message.withResult(listings_.show(request.message, result));
    std::move(request).answer(std::move(reply));
}

void CatalogueFilter::listAgain()
{
    listAgainAt_ = never;
    for (const Message& message : listings_.requestsShown()) {
        Request request(message, context().now(), [this, message](const Reply& reply) {
            if (const Json result = reply.message.result()) {
                listings_.learn(message, result);
                if (const auto change = listings_.compare(message, result))
                    sendDown(*change);
            } else if (reply.failure && reply.failure != ErrorCode::Rejected
                       && reply.failure != ErrorCode::SessionInDoubt) {
                listAgainAt_ = std::min(listAgainAt_, context().now() + 8 * policy().retryInterval);
                context().wakeBy(listAgainAt_);
            }
        });
        request.isBackground = true;
        sendUp(std::move(request));
    }
}

} // namespace bk
