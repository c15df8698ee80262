#include "transport/upstream/http/EventStream.h"

#include "base/platform/Log.h"
#include "transport/upstream/http/HttpFailure.h"

#include <QPointer>

namespace bk {

EventStream::EventStream(const RemoteServer& server, Headers sessionHeaders)
    : server_(server), sessionHeaders_(std::move(sessionHeaders)), policy_(Backoff(server.retryInterval)),
      timer_([this] { open(); })
{
}

void EventStream::open()
{
    timer_.stop();
    openedAt_ = systemClock().now();
    transfer_.reset();
    transfer_ = std::make_unique<HttpTransfer>(server_.client, source_.reopening(server_, sessionHeaders_),
                                               [this](HttpTransfer& transfer) { onChange(transfer); });
    transfer_->setPaused(paused_);
}

void EventStream::setPaused(bool paused)
{
    paused_ = paused;
    if (transfer_)
        transfer_->setPaused(paused);
}

void EventStream::onChange(HttpTransfer& transfer)
{
    const QPointer self(this);
    if (!transfer.isSuccess() || !transfer.isEventStream()) {
        if (!transfer.isFinished())
            return;
        onFailure(failureOf(*std::exchange(transfer_, nullptr)));
        if (self)
            emit interrupted();
        return;
    }
    wasFlowing_ = true;
    std::vector<Event> events = source_.read(transfer);
    hasBroughtEvents_ = hasBroughtEvents_ || !events.empty();
    if (source_.parser().isOversize())
        qCWarning(lcBridge) << "skipped an event over the size limit";
    if (transfer.isFinished() || source_.parser().isOversize()) {
        transfer_.reset();
        timer_.startIn(waitAfterEnd());
        if (source_.parser().isOversize())
            source_ = {};
    }
    const bool hasGap = !transfer_ && source_.parser().lastEventId().isEmpty();
    for (Event& event : events) {
        const auto messages = event.isMessage() ? messagesIn(std::move(event.data)) : std::vector<Message>();
        if (!messages)
            qCWarning(lcBridge).noquote() << "skipped an event, because" << messages.error();
        for (const Message& message : messages.value_or(std::vector<Message>())) {
            if (self)
                emit received(message);
        }
    }
    if (self && hasGap)
        emit interrupted();
}

Duration EventStream::waitAfterEnd()
{
    const Duration wait = policy_.afterEnd(systemClock().now() - openedAt_, std::exchange(hasBroughtEvents_, false));
    const auto asked = source_.parser().retry();
    return asked ? std::max(*asked, ReopenPolicy::shortestWait) : wait;
}

void EventStream::onFailure(const Failure& failure)
{
    const bool wasFlowing = std::exchange(wasFlowing_, false);
    if (failure.isOutage()) {
        emit lost(failure);
        return;
    }
    if (failure.concernsSession()) {
        // For a new session this only means that the server offers no stream.
        if (wasFlowing) {
            source_ = {};
            timer_.startIn(policy_.afterRefusal());
            emit lost(Failure::maybeRan(ErrorCode::SessionInDoubt, failure.detail));
        }
        return;
    }
    // 409 means that the server has yet to notice the end of the stream before.
    const bool mayPass = failure.status == 0 || failure.status == 409 || failure.status == 429
                         || (failure.status >= 500 && failure.status != 501) || failure.code == ErrorCode::Unauthorized;
    if (wasFlowing && (failure.code == ErrorCode::Overloaded || failure.isCutOff())) {
        emit lost(failure);
        return;
    }
    if (mayPass)
        timer_.startIn(std::max(policy_.afterRefusal(), failure.retryAfter));
    // The ping that follows a doubt gets the token refreshed.
    if (failure.status == 401 && server_.isSignedIn())
        emit lost(Failure::maybeRan(ErrorCode::SessionInDoubt, failure.detail));
}

} // namespace bk
