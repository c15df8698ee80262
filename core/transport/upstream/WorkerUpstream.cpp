#include "transport/upstream/WorkerUpstream.h"

#include "base/platform/LocalSocket.h"

namespace bk {
namespace {

using ControlLine = workerLink::ControlLine;

/// A worker that is being started is not an outage.
constexpr Duration workerStartTime = 4s;
constexpr Duration attachInterval = 10ms;

} // namespace

WorkerUpstream::WorkerUpstream(QString socketPath)
    : socketPath_(std::move(socketPath)), attachTimer_([this] { attach(); })
{
}

void WorkerUpstream::open(Listener& listener)
{
    listener_ = &listener;
    link_.reset();
    const auto orphans = outstanding_.takeAll();
    attachDeadline_ = systemClock().now() + (isAbsent_ ? 0ms : workerStartTime);
    attach();
    for (const auto& [ticket, request] : orphans)
        listener.failed(ticket, Failure::maybeRan(ErrorCode::WorkerEnded, "the client started a new session"));
}

void WorkerUpstream::attach()
{
    attachTimer_.stop();
    auto stream = connectLocal(socketPath_);
    if (!stream && systemClock().now() < attachDeadline_)
        return attachTimer_.startIn(attachInterval);
    isAbsent_ = !stream;
    if (!stream)
        return listener_->lost(Failure::notSent(ErrorCode::WorkerEnded, "its worker process is not running"));
    link_ = std::make_unique<LineStream>(std::move(*stream), maxRelayedBytes);
    QObject::connect(link_.get(), &LineStream::lineReceived, [this](Line& line) { onLine(line); });
    QObject::connect(link_.get(), &LineStream::ended, [this] { onEnd(); });
    isGreeted_ = saidGoodbye_ = false;
    workerLink::greet(*link_);
    if (isClientLeaving_)
        hint(Hint::ClientLeaving);
    setPaused(paused_);
    listener_->opened();
}

void WorkerUpstream::send(const Outgoing& outgoing)
{
    const Ticket ticket = outgoing.ticket;
    const Message& message = outgoing.message;
    if (!link_)
        return listener_->failed(ticket, Failure::notSent(ErrorCode::WorkerEnded, "its worker process is not running"));
    if (outgoing.waited > 0ms)
        workerLink::send(*link_, {ControlLine::Kind::Waited, Json::number(outgoing.waited.count())});
    if (outgoing.isBackground)
        workerLink::send(*link_, {ControlLine::Kind::Background});
    link_->write(message.json());
    if (message.isRequest())
        outstanding_.add(ticket, link_->stream().bytesQueued());
    else
        listener_->accepted(ticket);
}

void WorkerUpstream::close(std::function<void()> done)
{
    attachTimer_.stop();
    link_.reset();
    outstanding_.takeAll();
    isAbsent_ = false;
    if (done)
        done();
}

void WorkerUpstream::setPaused(bool paused)
{
    paused_ = paused;
    if (link_)
        link_->stream().setReading(!paused);
}

void WorkerUpstream::hint(Hint hint)
{
    if (hint != Hint::ClientLeaving)
        return;
    isClientLeaving_ = true;
    if (link_)
        workerLink::send(*link_, {ControlLine::Kind::Leaving});
}

void WorkerUpstream::onLine(Line& line)
{
    if (const auto control = workerLink::controlLineIn(line)) {
        isGreeted_ = isGreeted_ || control->kind == ControlLine::Kind::Hello;
        saidGoodbye_ = saidGoodbye_ || control->kind == ControlLine::Kind::Goodbye;
        if (control->kind == ControlLine::Kind::Held || control->kind == ControlLine::Kind::Released)
            outstanding_.setHeld(ticketIn(control->value), control->kind == ControlLine::Kind::Held);
        return;
    }
    // A worker that is killed in mid-write leaves half a line, and its end follows.
    const auto json = Json::parse(std::move(line.text));
    if (const auto message = json && isGreeted_ ? Message::from(*json) : std::nullopt)
        outstanding_.route(*message, *listener_);
}

void WorkerUpstream::onEnd()
{
    const qint64 written = std::exchange(link_, nullptr)->stream().bytesWritten();
    const bool nothingRan = saidGoodbye_ || !isGreeted_;
    const auto requests = outstanding_.takeAll();
    const QString detail = "its worker process ended";
    // The Supervisor replaces a worker at once, so this is a lost session until the socket stays away.
    listener_->lost({Delivery::NotSent, isGreeted_ ? ErrorCode::SessionLost : ErrorCode::WorkerEnded, detail});
    for (const auto& [ticket, request] : requests) {
        const bool hasNotRun = nothingRan || request.isHeld || !request.wasRead(written);
        listener_->failed(ticket, {hasNotRun ? Delivery::NotSent : Delivery::MaybeRan, ErrorCode::WorkerEnded, detail});
    }
}

} // namespace bk
