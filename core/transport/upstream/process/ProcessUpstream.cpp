#include "transport/upstream/process/ProcessUpstream.h"

#include "transport/upstream/ReplyFailures.h"

namespace bk {
namespace {

/// Where a message may begin in a line that starts with something else, such as a progress bar.
std::vector<qsizetype> possibleStarts(const QByteArray& line)
{
    constexpr size_t maxTries = 16;
    constexpr std::array keys{R"("jsonrpc")", R"("id")", R"("result")", R"("error")", R"("method")", R"("params")"};
    std::vector<qsizetype> starts;
    for (qsizetype at = line.indexOf('{', 1); at >= 0 && starts.size() < maxTries; at = line.indexOf('{', at + 1)) {
        const QByteArray next = line.mid(at + 1, 16).trimmed();
        if (std::ranges::any_of(keys, [&next](const char* key) { return next.startsWith(key); }))
            starts.push_back(at);
    }
    return starts;
}

/// A server's log may quote the client's messages, or another service's replies. Its real questions (sampling,
/// elicitation, roots) are all Method::Other.
bool isServersOwn(const Message& message, const Outstanding& outstanding)
{
    if (message.isResponse())
        return outstanding.contains(ticketIn(message.id()));
    return message.isRequest() ? message.method() == Method::Other : message.method() != Method::Initialized;
}

} // namespace

ProcessUpstream::ProcessUpstream(ChildProcess::Recipe recipe) : process_(std::move(recipe))
{
    QObject::connect(&process_, &ChildProcess::started, [this] { onStarted(); });
    QObject::connect(&process_, &ChildProcess::failedToStart, [this](const Error& why) { onFailedToStart(why); });
    QObject::connect(&process_, &ChildProcess::ended,
                     [this](const QString& how, qint64 unread) { onEnded(how, unread); });
}

void ProcessUpstream::open(Listener& listener)
{
    listener_ = &listener;
    const auto orphans = outstanding_.takeAll();
    stop();
    isWanted_ = true;
    // The next process waits for the last one, which may hold a port or a lock.
    if (!process_.isRunning())
        afterExit();
    for (const auto& [ticket, request] : orphans)
        listener.failed(ticket, Failure::maybeRan(ErrorCode::ProcessEnded, "it was restarted"));
}

void ProcessUpstream::send(const Outgoing& outgoing)
{
    const Ticket ticket = outgoing.ticket;
    const Message& message = outgoing.message;
    if (!stdio_ || isStopping_)
        return listener_->failed(ticket, Failure::notSent(ErrorCode::ProcessEnded, "its process is not running"));
    stdio_->write(message.json());
    if (message.isRequest())
        outstanding_.add(ticket, stdio_->stream().bytesQueued());
    else
        listener_->accepted(ticket);
}

void ProcessUpstream::close(std::function<void()> done)
{
    outstanding_.takeAll();
    closed_ = std::move(done);
    isWanted_ = false;
    stop();
    if (!process_.isRunning())
        afterExit();
}

void ProcessUpstream::setPaused(bool paused)
{
    paused_ = paused;
    if (stdio_)
        stdio_->stream().setReading(!paused || isStopping_);
}

void ProcessUpstream::stop()
{
    isStopping_ = true;
    if (stdio_)
        stdio_->stream().closeOutput();
    setPaused(paused_);
    process_.stop();
}

void ProcessUpstream::onStarted()
{
    hasEverStarted_ = true;
    errors_ = std::make_unique<OutputLog>(process_.takeErrors());
    stdio_ = std::make_unique<LineStream>(process_.takeStdio());
    QObject::connect(stdio_.get(), &LineStream::lineReceived, [this](const Line& line) { onLine(line); });
    // A server that has closed its stdout can never answer again.
    QObject::connect(stdio_.get(), &LineStream::ended, [this] {
        stdio_->stream().closeOutput();
        process_.stop();
    });
    if (isStopping_)
        return stop();
    setPaused(paused_);
    listener_->opened();
}

void ProcessUpstream::onFailedToStart(const Error& why)
{
    if (isStopping_)
        return afterExit();
    // A program that has run before is probably being rebuilt or upgraded.
    listener_->lost(hasEverStarted_ ? Failure::notSent(why.code, why.message) : Failure::permanent(why));
}

void ProcessUpstream::onEnded(const QString& how, qint64 unreadInput)
{
    // Its last replies count, but whatever they cause must not reach the pipe whose unread bytes were just counted.
    stdio_->stream().closeOutput();
    const std::unique_ptr<LineStream> stdio = std::move(stdio_);
    const QString detail = "its process " + how + std::exchange(errors_, nullptr)->quoteLastLines();
    if (isStopping_)
        return afterExit();
    stdio->readRest();
    const qint64 read = stdio->stream().bytesWritten() - unreadInput;
    const auto requests = outstanding_.takeAll();
    listener_->lost(Failure::maybeRan(ErrorCode::ProcessEnded, detail));
    for (const auto& [ticket, request] : requests)
        listener_->failed(
            ticket, {request.wasRead(read) ? Delivery::MaybeRan : Delivery::NotSent, ErrorCode::ProcessEnded, detail});
}

void ProcessUpstream::onLine(const Line& line)
{
    if (isStopping_)
        return;
    auto messages = line.oversize ? fail(oversizeFailure().detail) : messagesIn(line.text);
    if (!messages && !line.oversize) {
        for (const qsizetype start : possibleStarts(line.text)) {
            if (auto found = messagesIn(line.text.sliced(start)); found && isServersOwn(found->front(), outstanding_)) {
                OutputLog::write(line.text.first(start));
                messages = std::move(found);
                break;
            }
        }
    }
    if (messages) {
        for (const Message& message : *messages)
            outstanding_.route(message, *listener_);
        return;
    }
    // A log line that quotes a request has an id too, and is valid JSON or starts with other text.
    const bool isBrokenReply = line.oversize || (!line.text.contains(R"("method")") && !Json::parse(line.text));
    const Failure failure = line.oversize ? oversizeFailure() : unreadableFailure(messages.error());
    if (!isBrokenReply || !line.text.startsWith('{') || !outstanding_.failByText(line.text, failure, *listener_))
        OutputLog::write(line.oversize ? "left out a line, because " + failure.detail.toUtf8() : line.text);
}

/// No process runs now.
void ProcessUpstream::afterExit()
{
    const auto closed = std::exchange(closed_, {});
    if (isWanted_) {
        isStopping_ = false;
        process_.start();
    }
    // Last, because it may open this upstream again.
    if (closed)
        closed();
}

} // namespace bk
