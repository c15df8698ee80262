#include "relay/Request.h"

#include <ranges>

namespace bk {

struct Request::State {
    std::vector<ReplyHandler> replyHandlers;
    std::vector<CancelHandler> cancelHandlers;
    bool isCancelled = false;
};

void Request::Handle::cancel(const Message& notification) const
{
    const auto state = state_.lock();
    if (!state)
        return;
    const State before = std::exchange(*state, {.isCancelled = true});
    for (const CancelHandler& handler : before.cancelHandlers)
        handler(notification);
}

Request::Request(Message message, Instant receivedAt, ReplyHandler handler)
    : message(std::move(message)), receivedAt(receivedAt), state_(std::make_shared<State>())
{
    if (handler)
        onReply(std::move(handler));
}

Request::~Request()
{
    if (state_ && !state_->replyHandlers.empty()) {
        const QString text = "Bridgekeeper ended this call without a result. It may have run.";
        std::move(*this).answer({failureReply(message, text), ErrorCode::Closed});
    }
}

void Request::answer(Reply reply) &&
{
    const State state = std::move(*std::exchange(state_, nullptr));
    for (const ReplyHandler& handler : std::views::reverse(state.replyHandlers))
        handler(reply);
}

void Request::onReply(ReplyHandler handler)
{
    state_->replyHandlers.push_back(std::move(handler));
}

void Request::onCancel(CancelHandler handler)
{
    state_->cancelHandlers.push_back(std::move(handler));
}

Request::Handle Request::handle() const
{
    Handle handle;
    handle.state_ = state_;
    return handle;
}

bool Request::isCancelled() const
{
    return state_->isCancelled;
}

Request Request::fork(Message other, ReplyHandler handler)
{
    Request child(std::move(other), receivedAt, std::move(handler));
    child.isBackground = isBackground;
    child.onHeld = onHeld;
    onCancel([handle = child.handle()](const Message& notification) { handle.cancel(notification); });
    return child;
}

} // namespace bk
