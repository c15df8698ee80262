#include "transport/upstream/shared/AttachedClient.h"

#include "base/platform/EnumNames.h"

namespace bk {
namespace {

constexpr qsizetype maxUnreadNotificationBytes = 1 << 20;
constexpr size_t maxMissedChanges = 1024;

/// An update may name a part of the resource that was subscribed to.
bool isWithin(std::string_view uri, std::string_view whole)
{
    return uri.starts_with(whole)
           && (uri == whole || whole.ends_with('/') || std::string_view("/#?").contains(uri[whole.size()]));
}

} // namespace

std::optional<LogLevel> logLevelIn(const Json& word)
{
    constexpr auto names =
        namesFor<LogLevel>("debug", "info", "notice", "warning", "error", "critical", "alert", "emergency");
    return names.find(word.toString());
}

bool AttachedClient::canAnswer(const Message& question) const
{
    const std::string method = question.methodName().toString();
    const std::string family = method.substr(0, method.find('/'));
    const bool needsCapability = family == "sampling" || family == "elicitation" || family == "roots";
    return hasShakenHands && (!needsCapability || capabilities[family]);
}

bool AttachedClient::wants(const Message& notification) const
{
    if (notification.method() == Method::Log)
        return !level || logLevelIn(notification.param("level")) >= logLevelIn(level);
    if (notification.method() != Method::ResourceUpdated)
        return true;
    const std::string uri = notification.param("uri").toString();
    return std::ranges::any_of(uris, [&uri](const auto& item) { return isWithin(uri, item.first); });
}

bool AttachedClient::tell(const Message& message, Ticket origin)
{
    if (unreadNotificationBytes_ > maxUnreadNotificationBytes)
        return false;
    unreadNotificationBytes_ += isPaused_ ? message.json().size() : 0;
    listener->received(message, origin);
    return true;
}

void AttachedClient::announce(const Message& change)
{
    const bool hasRoom = missedChanges_.size() < maxMissedChanges || change.method() != Method::ResourceUpdated;
    if (!tell(change) && hasRoom)
        missedChanges_.insert_or_assign(change.methodName().toString() + change.param("uri").toString(), change);
}

void AttachedClient::answer(Ticket ticket, const Message& reply)
{
    if (unreadReplyBytes_ > maxMessageBytes)
        return listener->failed(
            ticket, Failure::maybeRan(ErrorCode::Rejected, "its reply was dropped, as the client had stopped reading"));
    unreadReplyBytes_ += isPaused_ ? reply.json().size() : 0;
    listener->replied(ticket, reply);
}

void AttachedClient::setPaused(bool paused)
{
    isPaused_ = paused;
    if (paused)
        return;
    unreadNotificationBytes_ = unreadReplyBytes_ = 0;
    for (const auto& [key, change] : std::exchange(missedChanges_, {}))
        announce(change);
}

} // namespace bk
