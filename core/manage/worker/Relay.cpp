#include "manage/worker/Relay.h"

#include "base/ipc/WorkerLink.h"
#include "base/platform/Log.h"
#include "base/platform/SystemEvents.h"
#include "base/platform/Words.h"

namespace bk {

using workerLink::ControlLine;

Relay::Relay(Peer peer, std::unique_ptr<Stream> client, Upstream& upstream, Breaker& breaker, const RelayConfig& config)
    : peer_(peer), server_(config.session.server), client_(std::make_unique<LineStream>(std::move(client))),
      intake_([this](const Message& message) { guard_.fromClient(message); },
              [this](const Json& json) { client_->write(json); }),
      guard_(
          config.guard, [this](const Message& message) { toSession(message); },
          [this](const Message& message) { intake_.toClient(message); }),
      records_(config.records), session_(*this, systemClock(), upstream, breaker, config.session),
      timer_([this] { session_.tick(); }), flushTimer_([this] { finishOnceFlushed(); })
{
    connect(&SystemEvents::instance(), &SystemEvents::woke, this, [this] { session_.networkChanged(); });
    connect(&SystemEvents::instance(), &SystemEvents::networkChanged, this, &Relay::reconnectNow);
    connect(client_.get(), &LineStream::lineReceived, this, &Relay::onLine);
    // A client that closes its end of a socket has left. One that closes our stdin may still be reading.
    connect(client_.get(), &LineStream::ended, this, [this] { peer_ == Peer::Client ? session_.drain() : abort(); });
    connect(&client_->stream(), &Stream::outputBroken, this, [this] { abort(); });
    connect(&client_->stream(), &Stream::congestionChanged, this, [this](bool congested) {
        session_.setPaused(congested);
        if (isUpstreamClosed_ && !congested)
            flushTimer_.startIn(0ms);
    });
    if (peer == Peer::Connect)
        workerLink::greet(*client_);
}

void Relay::restart(Upstream& upstream, const RelayConfig& config)
{
    server_ = config.session.server;
    guard_.configure(config.guard);
    records_ = config.records;
    session_.restart(upstream, config.session);
}

void Relay::reconnectNow()
{
    if (session_.health().state == State::Reconnecting)
        session_.retry();
}

void Relay::terminate()
{
    isTerminated_ = true;
    session_.drain();
}

void Relay::abort(bool isClean)
{
    if (std::exchange(isEnding_, true))
        return;
    isClean_ = isClean;
    session_.stop();
    session_.upstream().close([this] {
        isUpstreamClosed_ = true;
        flushTimer_.startIn(0ms);
    });
}

void Relay::toSession(const Message& message)
{
    if (message.isRequest() && message.method() != Method::Ping)
        emit requestArrived();
    if (records_)
        recorder_.toSession(message);
    session_.fromClient(message, std::exchange(waited_, 0ms));
}

void Relay::toClient(const Message& message)
{
    const bool wasPaged = guard_.fromSession(message);
    if (records_)
        recorder_.fromSession(message, wasPaged);
}

void Relay::wakeAt(Instant time)
{
    timer_.startIn(time - systemClock().now());
}

void Relay::healthChanged()
{
    const Health& health = session_.health();
    const bool isNews = health.state != logged_.state || health.lastError != logged_.lastError;
    if (isNews && (health.state != State::Starting || !health.lastError.isEmpty())) {
        logged_ = health;
        qCInfo(lcBridge).noquote()
            << QString("bridgekeeper: %1: %2%3").arg(server_, nameOf(health.state), because(health.lastError));
    }
    emit healthUpdated();
}

void Relay::heldChanged(const Json& id, bool held)
{
    if (peer_ == Peer::Connect)
        workerLink::send(*client_, {held ? ControlLine::Kind::Held : ControlLine::Kind::Released, id});
}

void Relay::ended(Ending ending)
{
    if (peer_ == Peer::Connect)
        workerLink::send(*client_, {ControlLine::Kind::Goodbye});
    abort(ending == Ending::Drained || !isTerminated_);
}

void Relay::onLine(const Line& line)
{
    if (peer_ == Peer::Client)
        return intake_.fromClient(line);
    const auto remark = workerLink::controlLineIn(line);
    isGreeted_ = isGreeted_ || (remark && remark->kind == ControlLine::Kind::Hello);
    if (!isGreeted_)
        abort();
    else if (!remark)
        intake_.fromClient(line);
    else if (remark->kind == ControlLine::Kind::Waited)
        waited_ = Duration(remark->value.bytes().toUInt());
    else if (remark->kind == ControlLine::Kind::Leaving)
        session_.hurry();
}

/// Waits for a client that is slow to read its last replies, but not for one that has stopped.
void Relay::finishOnceFlushed()
{
    constexpr Duration patience = 2s;
    const Stream& stream = client_->stream();
    if (stream.isCongested() && std::exchange(flushedBytes_, stream.bytesWritten()) != stream.bytesWritten())
        return flushTimer_.startIn(patience);
    isUpstreamClosed_ = false;
    emit finished(isClean_);
}

} // namespace bk
