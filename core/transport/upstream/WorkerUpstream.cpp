#include "transport/upstream/WorkerUpstream.h"

#include "base/platform/LocalSocket.h"

namespace bk {
namespace {

using ControlLine = workerLink::ControlLine;

/// A worker that is being started is not an outage.
constexpr Duration workerStartTime = 4s;
constexpr Duration attachInterval = 10ms;

} // namespace

WorkerUpstream::WorkerUpstream(QString socketPath, bool isAdapter)
    : socketPath_(std::move(socketPath)), isAdapter_(isAdapter), attachTimer_([this] { attach(); })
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
        listener.failed(ticket, {Cause::Crashed, "the client started a new session"});
}

void WorkerUpstream::attach()
{
    attachTimer_.stop();
    auto stream = connectLocal(socketPath_);
    if (!stream && systemClock().now() < attachDeadline_)
        return attachTimer_.startIn(attachInterval);
    isAbsent_ = !stream;
    if (!stream)
        return listener_->lost({Cause::Refused, "its worker process is not running"});
    link_ = std::make_unique<LineStream>(std::move(*stream), maxRelayedBytes);
    QObject::connect(link_.get(), &LineStream::lineReceived, [this](Line& line) { onLine(line); });
    QObject::connect(link_.get(), &LineStream::ended, [this] { onEnd(); });
    isGreeted_ = saidGoodbye_ = false;
    workerLink::greet(*link_);
    if (hurried_)
        hurry();
    setPaused(paused_);
    listener_->opened();
}

void WorkerUpstream::send(Ticket ticket, const Message& message, bool /*isSafe*/, Duration waited)
{
    if (!link_)
        return listener_->failed(ticket, {Cause::Refused, "its worker process is not running"});
    if (waited > 0ms)
        workerLink::send(*link_, {ControlLine::Kind::Waited, Json::number(waited.count())});
    link_->write(message.json());
    if (message.isRequest())
        outstanding_.add(ticket, message.id(), link_->stream().bytesQueued());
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

void WorkerUpstream::hurry()
{
    hurried_ = true;
    if (link_)
        workerLink::send(*link_, {ControlLine::Kind::Leaving});
}

std::optional<bool> WorkerUpstream::mayRepeat(const Message& request) const
{
    return isAdapter_ && request.method() == Method::ReadResource ? std::optional(false) : std::nullopt;
}

void WorkerUpstream::onLine(Line& line)
{
    if (const auto remark = workerLink::controlLineIn(line)) {
        isGreeted_ = isGreeted_ || remark->kind == ControlLine::Kind::Hello;
        saidGoodbye_ = saidGoodbye_ || remark->kind == ControlLine::Kind::Goodbye;
        if (remark->kind == ControlLine::Kind::Held || remark->kind == ControlLine::Kind::Released)
            outstanding_.setHeld(remark->value, remark->kind == ControlLine::Kind::Held);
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
    listener_->lost({isGreeted_ ? Cause::SessionLost : Cause::Refused, detail});
    for (const auto& [ticket, request] : requests) {
        const bool hasNotRun = nothingRan || request.isHeld || !request.wasRead(written);
        listener_->failed(ticket, {hasNotRun ? Cause::Refused : Cause::Crashed, detail});
    }
}

} // namespace bk
