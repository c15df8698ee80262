#include "relay/session/Replay.h"

namespace bk {

void Replay::begin(const Message& initialize)
{
    clear();
    handshake_ = initialize;
}

void Replay::record(const Message& request)
{
    if (request.method() == Method::SetLevel)
        level_ = request;
    else if (request.method() == Method::Subscribe)
        subscriptions_.insert_or_assign(request.param("uri").toString(), request);
    else if (request.method() == Method::Unsubscribe)
        subscriptions_.erase(request.param("uri").toString());
}

std::deque<Message> Replay::steps() const
{
    if (!handshake_)
        return {};
    std::deque<Message> steps{*handshake_, Message::notification(Method::Initialized)};
    if (level_)
        steps.push_back(*level_);
    for (const auto& [uri, request] : subscriptions_)
        steps.push_back(request);
    return steps;
}

} // namespace bk
