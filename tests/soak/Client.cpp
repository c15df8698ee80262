#include "tests/soak/Client.h"

#include "base/platform/Bytes.h"
#include "base/platform/Program.h"
#include "base/platform/Time.h"
#include "tests/soak/Tools.h"
#include "tests/support/McpClient.h"

#include <QTimer>

#include <unistd.h>

namespace bk::soak {
namespace {

constexpr size_t maxOpenRequests = 8;
constexpr int fewestRecords = 800;
constexpr int maxRecords = 2400;

std::optional<Told> toldBy(const QString& error)
{
    if (error.contains("The call was not run."))
        return Told::NotRun;
    if (error.contains("The call may have run"))
        return Told::MayHaveRun;
    return error.contains("cursor is unknown") ? std::optional(Told::CursorExpired) : std::nullopt;
}

} // namespace

Client::Client(QString entry, QStringList command, const QProcessEnvironment& environment, Tally& tally, unsigned seed)
    : entry_(std::move(entry)), command_(std::move(command)), tally_(tally), random_(seed)
{
    // In our own group, a stalled one would get SIGHUP if the shell that started the soak exits.
    process_.setChildProcessModifier([] { ::setpgid(0, 0); });
    process_.setProcessEnvironment(environment);
    process_.setWorkingDirectory(environment.value("HOME"));
    process_.setStandardErrorFile(environment.value("HOME") + '/' + entry_ + ".stderr", QIODevice::Append);
    connect(&process_, &QProcess::readyReadStandardOutput, this, [this] {
        const QByteArray bytes = process_.readAllStandardOutput();
        std::string_view rest = viewOf(bytes);
        while (const auto line = reader_.next(rest))
            receive(line->text);
    });
    connect(&process_, &QProcess::finished, this, &Client::onEnd, Qt::QueuedConnection);
    start();
}

Client::~Client()
{
    process_.disconnect(this);
    process_.kill();
    process_.waitForFinished();
}

bool Client::hasRoom() const
{
    return isReady() && open_.size() < maxOpenRequests;
}

void Client::call()
{
    const int dice = between(random_, 1, 100);
    const Call call = dice <= 4 ? Call{"records"} : Call{dice <= 50 ? "write" : "read"};
    // A slow call is there to be hit by a fault, or by its cancel.
    const bool isSlow = between(random_, 1, 10) == 1;
    const qint64 number = begin(call, isSlow ? between(random_, 1, 300) : 0);
    if (between(random_, 1, isSlow ? 8 : 200) == 1)
        QTimer::singleShot(Duration(between(random_, 0, isSlow ? 100 : 0)), this, [this, number] { cancel(number); });
}

void Client::leave(Leaving how, bool returns)
{
    returns_ = returns;
    if (std::exchange(phase_, Phase::Leaving) == Phase::Leaving)
        return;
    leaving_ = how;
    switch (how) {
    case Leaving::ByEndOfInput: return process_.closeWriteChannel();
    case Leaving::BySigterm: return afterPing([this] { process_.terminate(); });
    case Leaving::BySigkill: return process_.kill();
    }
}

QString Client::debts() const
{
    QStringList debts;
    for (const auto& [number, request] : open_) {
        if (!request.call.isCancelled)
            debts +=
                QString("request %1 (%2)").arg(number).arg(request.onReply ? "no tool" : request.call.tool.c_str());
    }
    return debts.join(", ");
}

void Client::probe()
{
    for (const char* tool : {"read", "write", "records"}) {
        ++probesLeft_;
        begin({.tool = tool, .isProbe = true});
    }
}

void Client::start()
{
    phase_ = Phase::Greeting;
    leaving_.reset();
    lastNumber_ = 0;
    process_.start(command_.first(), command_.sliced(1));
    greet();
}

void Client::greet()
{
    const auto step = [this](Method method, const Json& params, const std::function<void()>& next) {
        request(method, params, {.onReply = [this, next](const Message& reply) {
                    if (phase_ == Phase::Greeting)
                        reply.result() ? next() : greet();
                }});
    };
    step(Method::Initialize,
         R"({"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"claude-ai","version":"1"}})"_json,
         [this, step] {
             process_.write(Message::notification(Method::Initialized).json().bytes() + '\n');
             step(Method::ListTools, {}, [this] { phase_ = Phase::Ready; });
         });
}

void Client::onEnd()
{
    const bool isKilled = leaving_ == Leaving::BySigkill;
    const int worstCode = leaving_ == Leaving::BySigterm ? 1 : 0;
    if (!leaving_ || (!isKilled && (process_.exitStatus() != QProcess::NormalExit || process_.exitCode() > worstCode)))
        violate(
            QString("saw its program end%1: it %2").arg(leaving_ ? "" : " unasked", program::describeEnd(process_)));
    if (reader_.finish() && !isKilled)
        violate("saw its output end in mid-line");
    if (!isKilled && !debts().isEmpty())
        violate("saw its program end with no reply to " + debts());
    phase_ = Phase::Gone;
    for (const auto& [number, request] : std::exchange(open_, {})) {
        if (!request.onReply)
            settle(request.call, Told::Nothing);
    }
    if (leaving_ && returns_)
        start();
}

qint64 Client::request(Method method, const Json& params, Request request)
{
    open_.emplace(++lastNumber_, std::move(request));
    process_.write(Message::request(Json::number(lastNumber_), method, params).json().bytes() + '\n');
    return lastNumber_;
}

/// The reply to a ping shows that all before it has been read.
void Client::afterPing(const std::function<void()>& action)
{
    request(Method::Ping, {}, {.onReply = [action](const Message&) { action(); }});
}

qint64 Client::begin(Call call, int delay)
{
    call.id = ++tally_.calls;
    call.seen = 0;
    call.count = call.tool == "records" ? between(random_, fewestRecords, maxRecords) : 0;
    if (call.tool == "write")
        tally_.writes[call.id].entry = entry_;
    const Json arguments = Json::object(
        {{"id", Json::number(call.id)}, {"count", Json::number(call.count)}, {"delay", Json::number(delay)}});
    const Json meta = delay > 0 ? Json().with("progressToken", Json::number(lastNumber_ + 1)) : Json();
    return request(Method::CallTool,
                   Json::object({{"name", Json::string(call.tool)}, {"arguments", arguments}, {"_meta", meta}}),
                   {call});
}

/// A reply may cross the cancel, but none may come after that has been read.
void Client::cancel(qint64 number)
{
    const auto found = open_.find(number);
    if (!isReady() || found == open_.end() || found->second.onReply || found->second.call.isProbe)
        return;
    found->second.call.isCancelled = true;
    process_.write(Message::cancellation(Json::number(number), "no longer needed").json().bytes() + '\n');
    afterPing([this, number] {
        if (const auto unanswered = open_.extract(number))
            settle(unanswered.mapped().call, Told::Nothing);
    });
}

void Client::receive(const QByteArray& line)
{
    const auto message = Message::from(Json::parse(line).value_or(Json()));
    if (!message || message->isRequest())
        return violate("got a line that is no reply or notification", line);
    if (message->method() == Method::Progress) {
        const auto found = open_.find(integerOf(message->param("progressToken")));
        if (found == open_.end() || found->second.call.id != integerOf(message->param("progress")))
            violate("got the progress of a call that is over, or of another client's", line);
    }
    if (!message->isResponse())
        return;
    const auto answered = open_.extract(integerOf(message->id()));
    if (!answered)
        return violate("got a second reply, or one after its cancel", line);
    const Request& request = answered.mapped();
    request.onReply ? request.onReply(*message) : judge(request.call, *message);
}

void Client::judge(const Call& call, const Message& reply)
{
    const QString text = test::textOf(reply);
    if (!reply.result() || test::isToolError(reply)) {
        const std::optional<Told> told = toldBy(text);
        if (!told || (told == Told::CursorExpired && !mayLoseResults))
            violate("got an error that no fault explains", reply.json().bytes());
        return settle(call, told.value_or(Told::Nothing));
    }
    if (call.tool == "records")
        return judgePage(call, reply.result());
    if (text.toUtf8() != receiptOf(entry_, call.id).bytes())
        violate(QString("got the wrong reply to call %1").arg(call.id), reply.json().bytes());
    settle(call, Told::Done);
}

void Client::judgePage(Call call, const Json& result)
{
    const std::vector<Json> blocks = result["content"].elements();
    const Json text = blocks.size() < 2 ? Json() : blocks[1]["text"];
    const std::vector<Json> page = Json::parse(QByteArray::fromStdString(text.toString())).value_or(Json()).elements();
    const Json cursor = result["_meta"]["bridgekeeper/nextCursor"];
    const auto isNext = [&call](const Json& record) { return record == recordOf(call.id, call.seen++); };
    if (page.empty() || !std::ranges::all_of(page, isNext) || cursor.isString() != (call.seen < call.count)) {
        violate(QString("got a wrong page at record %1 of %2").arg(call.seen).arg(call.count), result.bytes());
    } else if (!cursor) {
        ++tally_.wholeResults;
        tally_.records += call.count;
    } else if (isReady() && !call.isCancelled) {
        ++tally_.outcomes[Told::Done];
        ++tally_.calls;
        const Json arguments = Json::object({{"cursor", cursor}, {"limit", Json::number(between(random_, 100, 200))}});
        request(Method::CallTool, Json::object({{"name", Json::text(entry_ + "_read_more")}, {"arguments", arguments}}),
                {call});
        return;
    }
    settle(call, Told::Done);
}

void Client::settle(const Call& call, Told told)
{
    ++tally_.outcomes[told];
    if (call.tool == "write")
        tally_.writes.at(call.id).told = told;
    if (call.isProbe && told == Told::Done)
        --probesLeft_;
    else if (call.isProbe && isReady())
        begin(call);
}

void Client::violate(const QString& what, const QByteArray& evidence)
{
    constexpr qsizetype quoted = 500;
    tally_.violate(QString("a client of %1 %2 %3").arg(entry_, what, QString::fromUtf8(evidence.left(quoted))));
}

} // namespace bk::soak
