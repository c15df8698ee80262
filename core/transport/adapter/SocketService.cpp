#include "transport/adapter/SocketService.h"

#include "base/platform/LocalSocket.h"
#include "base/platform/Log.h"

namespace bk {
namespace {

constexpr Duration openingTimeout = 10s;
/// A service that hangs up sooner, having answered no call, is not ready.
constexpr Duration minHealthyUptime = 1s;
constexpr const char* wasClosed = "the service closed the connection";

} // namespace

SocketService::SocketService(HttpClient* client, QUrl url, std::optional<RpcCall> login, qsizetype limit)
    : client_(client), url_(std::move(url)), login_(std::move(login)), limit_(limit), openingTimer_([this] {
          const char* awaited = link_ ? "no reply to the login in " : "no connection in ";
          closeSocket(Failure::notSent(ErrorCode::Unreachable, awaited + formatDuration(openingTimeout)));
      })
{
}

void SocketService::open(Listener& listener)
{
    listener_ = &listener;
    // The connection is no part of a client's handshake, so a second handshake leaves it and its calls alone.
    if (openedAt_)
        return listener.opened();
    close();
    openingTimer_.startIn(openingTimeout);
    if (url_.scheme() == "unix") {
        auto stream = connectLocal(url_.path(), SocketOwner::Anyone);
        return stream ? attach(std::move(*stream))
                      : closeSocket(Failure::notSent(ErrorCode::ConnectionRefused, log::excerpt(stream.error())));
    }
    QUrl address = url_.adjusted(QUrl::RemoveUserInfo);
    address.setScheme("http");
    const HttpRequest request{.verb = HttpRequest::Verb::Connect, .endpoint = Endpoint(address)};
    connector_ = std::make_unique<HttpTransfer>(*client_, request, [this](HttpTransfer& transfer) {
        if (transfer.error() == HttpTransfer::Error::None)
            return attach(std::make_unique<Stream>(transfer.takeSocket()));
        const bool wasRefused = transfer.error() == HttpTransfer::Error::Refused;
        closeSocket(Failure::notSent(wasRefused ? ErrorCode::ConnectionRefused : transfer.whyUnreachable(),
                                     transfer.errorText()));
    });
}

void SocketService::call(Ticket ticket, const RpcCall& call, bool /*isSafe*/)
{
    if (!openedAt_)
        return listener_->failed(ticket, Failure::notSent(ErrorCode::ConnectionRefused, wasClosed));
    link_->write(requestFor(ticket, call));
    outstanding_.add(ticket, link_->stream().bytesQueued());
}

void SocketService::check(Ticket ticket)
{
    openedAt_ ? listener_->accepted(ticket)
              : listener_->failed(ticket, Failure::notSent(ErrorCode::ConnectionRefused, wasClosed));
}

void SocketService::close()
{
    openingTimer_.stop();
    connector_.reset();
    link_.reset();
    outstanding_.takeAll();
    openedAt_.reset();
    unendedBytes_ = 0;
    hasReplied_ = isEnding_ = false;
}

void SocketService::setPaused(bool paused)
{
    paused_ = paused;
    if (openedAt_)
        link_->stream().setReading(!paused);
}

void SocketService::attach(std::unique_ptr<Stream> stream)
{
    connector_.reset();
    // Before the LineStream's own connection, which delivers an unfinished last line.
    QObject::connect(stream.get(), &Stream::inputEnded, [this] { isEnding_ = true; });
    link_ = std::make_unique<LineStream>(std::move(stream), limit_);
    QObject::connect(&link_->stream(), &Stream::received, [this](std::string_view bytes) { onBytes(bytes); });
    QObject::connect(link_.get(), &LineStream::lineReceived, [this](Line& line) { onLine(line); });
    QObject::connect(link_.get(), &LineStream::ended, [this] { onEnd(); });
    if (login_)
        link_->write(requestFor(noTicket, *login_));
    else
        becomeOpen();
}

void SocketService::becomeOpen()
{
    openingTimer_.stop();
    openedAt_ = systemClock().now();
    setPaused(paused_);
    listener_->opened();
}

/// A reply over the limit is skipped to its end, which spares the other calls. One that never ends cannot be.
void SocketService::onBytes(std::string_view bytes)
{
    const size_t end = bytes.rfind('\n');
    unendedBytes_ =
        end == std::string_view::npos ? unendedBytes_ + std::ssize(bytes) : std::ssize(bytes.substr(end + 1));
    if (unendedBytes_ > maxMessageBytes)
        closeSocket(Failure::notSent(ErrorCode::ConnectionRefused, tooLarge().detail), tooLarge());
}

void SocketService::onLine(Line& line)
{
    const QByteArray ends = endsOf(line.text);
    if (line.oversize) {
        const Json id = salvageId(ends);
        const bool mayBeReply = openedAt_ && !ends.contains(R"("method")");
        if (const Ticket ticket = id ? outstanding_.take(id) : mayBeReply ? outstanding_.takeOnly() : noTicket)
            listener_->failed(ticket, tooLarge());
        return;
    }
    auto messages = messagesIn(std::move(line.text));
    if (!messages) {
        // Half a line is what a dying service leaves, and onEnd() has the better word for that.
        if (const Ticket ticket = isEnding_ ? noTicket : outstanding_.take(salvageId(ends)))
            listener_->failed(ticket, unreadableFailure(messages.error()));
        else
            qCWarning(lcBridge).noquote() << "skipped a line from the service, because" << messages.error();
        return;
    }
    for (Message& message : *messages) {
        if (message.isResponse() && link_)
            onReply(std::move(message));
    }
}

void SocketService::onReply(Message reply)
{
    if (!openedAt_) {
        if (reply.error())
            closeSocket(
                Failure::refused(ErrorCode::Unauthorized, QString("its login, %1, got %2")
                                                              .arg(QString::fromStdString(login_->method),
                                                                   log::excerpt(describeServiceError(reply.error())))));
        else if (echoesId(reply.id(), idFor(noTicket)))
            becomeOpen();
        return;
    }
    hasReplied_ = hasReplied_ || !reply.isAnonymousError();
    if (const Ticket ticket = reply.isAnonymousError() ? outstanding_.takeOnly() : outstanding_.take(reply.id()))
        listener_->answered(ticket, std::move(reply));
    else if (reply.isAnonymousError())
        qCWarning(lcBridge).noquote() << "the service reported" << log::excerpt(describeServiceError(reply.error()));
}

void SocketService::onEnd()
{
    if (!openedAt_)
        return closeSocket(
            Failure::notSent(ErrorCode::ConnectionRefused, wasClosed + QString(" without answering the login")));
    // Services hang up on idle peers, which is no outage unless a new connection fails too.
    const bool wasGood = hasReplied_ || systemClock().now() - *openedAt_ >= minHealthyUptime;
    closeSocket(Failure::notSent(wasGood ? ErrorCode::SessionLost : ErrorCode::ConnectionRefused, wasClosed),
                Failure::maybeRan(ErrorCode::ConnectionCut, wasClosed));
}

Failure SocketService::tooLarge() const
{
    return Failure::maybeRan(ErrorCode::Rejected,
                             QString("the reply is larger than the limit of %1 bytes").arg(limit_));
}

void SocketService::closeSocket(const Failure& ofLink, const Failure& ofCalls)
{
    const qint64 written = link_ ? link_->stream().bytesWritten() : 0;
    const auto calls = outstanding_.takeAll();
    close();
    listener_->lost(ofLink);
    for (const auto& [ticket, request] : calls)
        listener_->failed(
            ticket, request.wasRead(written) ? ofCalls : Failure::notSent(ErrorCode::ConnectionRefused, ofLink.detail));
}

} // namespace bk
