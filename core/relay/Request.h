// A client's request, from the moment it is read until it is answered or cancelled. It has one owner at a time and
// can be answered once. One that is destroyed unanswered gets an error, so no client waits for ever.
#pragma once

#include "base/platform/Error.h"
#include "base/platform/Time.h"
#include "base/protocol/Message.h"

#include <memory>

namespace bk {

struct Reply {
    /// Its id is whatever the server was given. The downstream writes the client's in its place.
    Message message;
    /// Set when the reply is our own error.
    std::optional<ErrorCode> failure;
    /// The process that answered, when it is our child.
    std::optional<qint64> pid;
    /// The text of a note that a filter has added to the result's content.
    QString note;
    /// The size of the server's reply, when this is only its first page.
    std::optional<qsizetype> wholeBytes;
};

class Request {
    struct State;

public:
    using ReplyHandler = std::function<void(Reply&)>;
    /// Takes the client's notification, or an empty message when the server need not be told.
    using CancelHandler = std::function<void(const Message&)>;

    /// Lets whoever passed a request on cancel it. It does nothing once the request has ended.
    class Handle {
    public:
        void cancel(const Message& notification = {}) const;

    private:
        friend class Request;
        std::weak_ptr<State> state_;
    };

    /// Without a handler it carries a message that gets no reply.
    Request(Message message, Instant receivedAt, ReplyHandler handler = {});
    Request(Request&&) noexcept = default;
    Request& operator=(Request&&) = delete;
    ~Request();

    /// Neither does anything for a request that has been cancelled.
    void answer(Reply reply) &&;
    void answer(const Message& reply) && { std::move(*this).answer(Reply{reply}); }

    /// `handler` sees the reply, and may change it, before the handlers that were added earlier.
    void onReply(ReplyHandler handler);
    void onCancel(CancelHandler handler);
    Handle handle() const;
    bool isCancelled() const;

    /// A request that a filter makes on behalf of this one. It has the same deadline, and is cancelled with it.
    Request fork(Message other, ReplyHandler handler);

    Method method() const { return message.method(); }
    /// Whether running it twice does no harm, as far as is known now.
    bool isSafe() const { return safetyCheck ? safetyCheck() : isRepeatable(method()); }

    Message message;
    /// Its wait in the buffer is counted from here.
    Instant receivedAt;
    /// No client waits for it, so it is not retried, opens no browser and does not delay the end.
    bool isBackground = false;
    /// Set by a filter that knows better than the method does.
    std::function<bool()> safetyCheck;
    /// Told when it enters the buffer without having run, and again before it leaves.
    std::function<void(bool isHeld)> onHeld;

private:
    std::shared_ptr<State> state_;
};

} // namespace bk
