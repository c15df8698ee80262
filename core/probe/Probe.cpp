#include "probe/Probe.h"

#include "platform/Log.h"
#include "platform/Program.h"
#include "protocol/Revision.h"
#include "settings/Settings.h"

#include <QJsonDocument>

#include <set>

namespace bk {
namespace {

/// Long enough for a first start through npx or uvx.
constexpr Duration openingPatience = 40s;
/// A status lags behind the sessions, so a state is believed only once it has lasted this long.
constexpr Duration settlingTime = 1500ms;
constexpr Duration retryDelay = 500ms;
constexpr Duration watchInterval = 100ms;
constexpr qsizetype longestError = 2000;

QString wordsOf(const Json& error)
{
    return log::excerpt(error["message"].toText(), longestError);
}

bool isFromRelay(const Json& error)
{
    return error["message"].toText().startsWith("Bridgekeeper: ");
}

QString becauseOf(const QString& reason)
{
    return reason.isEmpty() ? QString() : ": " + log::excerpt(reason, longestError);
}

} // namespace

struct Probe::Listing {
    Completion<std::vector<Json>> done;
    std::vector<Json> tools;
    std::set<std::string> cursors;
};

Probe::Probe(QString server, const QStringList& relay, const QProcessEnvironment& environment)
    : server_(std::move(server)), relay_({QStringList{program::path()} + relay, environment}),
      watchTimer_([this] { watchEntry(); }), openTimer_([this] {
          finishOpening(fail(QString("'%1' did not answer within %2%3")
                                 .arg(server_, formatDuration(openingPatience), becauseOf(health_.lastError))));
      })
{
    connect(&relay_, &ChildProcess::started, this, &Probe::onStarted);
    connect(&relay_, &ChildProcess::failedToStart, this, [this](const QString& why) { onEnded("failed: " + why); });
    connect(&relay_, &ChildProcess::ended, this, &Probe::onEnded);
}

Result<std::unique_ptr<Probe>> Probe::forEntry(const QString& name)
{
    const auto entry = loadEntry(name);
    if (!entry)
        return fail(entry.error());
    if (!entry->enabled)
        return fail(QString("'%1' is switched off; switch it on with `bridgekeeper enable`").arg(entry->name));
    return std::make_unique<Probe>(entry->name, QStringList{"connect", entry->name});
}

std::unique_ptr<Probe> Probe::forTrial(const Entry& entry)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert(trialVariable, QString::fromUtf8(QJsonDocument(entry.toJson()).toJson(QJsonDocument::Compact)));
    auto probe = std::make_unique<Probe>(entry.name, QStringList{"trial"}, environment);
    probe->witness_ = Witness::Trial;
    probe->awaitsLaunch_ = !entry.options.launch.isEmpty();
    return probe;
}

void Probe::open(Completion<> done)
{
    opened_ = std::move(done);
    openTimer_.startIn(openingPatience);
    if (witness_ == Witness::Supervisor)
        watchTimer_.startIn(watchInterval);
    relay_.start();
}

void Probe::listTools(Completion<std::vector<Json>> done)
{
    listMore(std::make_shared<Listing>(Listing{std::move(done)}), {});
}

void Probe::callTool(const QString& name, const Json& arguments, Completion<Json> done)
{
    ask(Method::CallTool, Json::object({{"name", Json::text(name)}, {"arguments", arguments}}), std::move(done));
}

void Probe::close(std::function<void()> done)
{
    opened_ = {};
    const auto abandoned = std::exchange(awaited_, {});
    if (!relay_.isRunning())
        return done();
    closed_ = std::move(done);
    if (stdio_) {
        for (const auto& [id, completion] : abandoned)
            stdio_->write(Message::cancellation(Json::number(id), "The user stopped waiting.").json());
        stdio_->stream().closeOutput();
    }
    relay_.stop();
}

void Probe::send(Method method, const Json& params, Completion<Message> done)
{
    if (!stdio_)
        return done(fail(QString("the connection to '%1' has ended").arg(server_)));
    awaited_.emplace(++lastId_, std::move(done));
    stdio_->write(Message::request(Json::number(lastId_), method, params).json());
}

void Probe::ask(Method method, const Json& params, Completion<Json> done)
{
    send(method, params, [this, done = std::move(done)](const Result<Message>& reply) {
        if (!reply)
            return done(fail(reply.error()));
        const Json& error = reply->error();
        if (!error)
            return done(reply->result());
        if (isFromRelay(error))
            return done(fail(wordsOf(error).section(' ', 1)));
        done(fail(QString("'%1' answered with error %2: %3")
                      .arg(server_, log::excerpt(error["code"].bytes()), wordsOf(error))));
    });
}

void Probe::listMore(const std::shared_ptr<Listing>& listing, const Json& cursor)
{
    ask(Method::ListTools, Json::object({{"cursor", cursor}}), [this, listing](const Result<Json>& page) {
        if (!page)
            return listing->done(fail(page.error()));
        const Json::Members members = page->members();
        std::ranges::move(members["tools"].elements(), std::back_inserter(listing->tools));
        const Json next = members["nextCursor"];
        if (next.toString().empty())
            return listing->done(std::move(listing->tools));
        if (!listing->cursors.insert(next.toString()).second)
            return listing->done(fail(QString("'%1' repeats a page of its tool list without end").arg(server_)));
        listMore(listing, next);
    });
}

void Probe::onStarted()
{
    // Room for what a relay adds to a message at the limit.
    stdio_ = std::make_unique<LineStream>(relay_.takeStdio(), 2 * maxMessageBytes);
    errors_ = std::make_unique<LineStream>(relay_.takeErrors(), 8 * longestError);
    connect(stdio_.get(), &LineStream::lineReceived, this, &Probe::onLine);
    connect(errors_.get(), &LineStream::lineReceived, this, &Probe::onErrorLine);
    stdio_->stream().setReading(true);
    errors_->stream().setReading(true);
    ask(Method::Initialize, revision::ownHandshake().params(), std::bind_front(&Probe::onGreeted, this));
}

void Probe::onGreeted(const Result<Json>& greeting)
{
    if (!greeting && witness_ == Witness::Trial) {
        // These words are meant for a model. The health that usually follows them names the cause alone.
        lastWords_ = greeting.error();
        return refusalTimer_.startIn(retryDelay);
    }
    if (!greeting)
        return finishOpening(fail(greeting.error()));
    isGreeted_ = true;
    stdio_->write(Message::notification(Method::Initialized).json());
    if (witness_ == Witness::Trial)
        return judgeTrial();
    // A relay answers `ping` itself. It cannot answer this, which changes nothing and which every SDK can refuse.
    send(Method::GetPrompt, R"({"name":"bridgekeeper-connection-test"})"_json, [this](const Result<Message>& reply) {
        if (!reply)
            return finishOpening(fail(reply.error()));
        // A server that is there may still turn the question away with a bare HTTP status, which a relay reports.
        const QString words = wordsOf(reply->error());
        const bool isAbsent = isFromRelay(reply->error()) && !words.contains(" failed this call");
        finishOpening(isAbsent ? fail(words.section(' ', 1)) : Result<>());
    });
}

void Probe::onLine(Line& line)
{
    const auto message = Message::from(Json::parse(std::move(line.text)).value_or(Json()));
    if (!message || message->isNotification())
        return;
    if (message->isRequest()) {
        const Message answer = message->method() == Method::Ping
                                   ? Message::reply(message->id(), "{}"_json)
                                   : Message::errorReply(message->id(), ErrorCode::MethodNotFound,
                                                         "This client only lists and calls tools.");
        return stdio_->write(answer.json());
    }
    // A relay that cannot read a request's id answers with none, and the newest request is the one that it means.
    const qint64 id = message->id().toNumber() ? message->id().bytes().toLongLong() : lastId_;
    if (const auto request = awaited_.extract(id))
        request.mapped()(*message);
}

/// A trial writes its health there, and nothing else.
void Probe::onErrorLine(const Line& line)
{
    const QJsonDocument health = witness_ == Witness::Trial ? QJsonDocument::fromJson(line.text) : QJsonDocument();
    if (!health.isObject()) {
        lastWords_ = line.text;
        return;
    }
    health_ = Health::fromJson(health.object());
    judgeTrial();
}

void Probe::onEnded(const QString& how)
{
    if (stdio_) {
        errors_->readRest();
        stdio_->readRest();
        stdio_.reset();
    }
    const QString error = QString("the relay to '%1' %2%3").arg(server_, how, becauseOf(lastWords_));
    finishOpening(fail(error));
    while (!awaited_.empty())
        awaited_.extract(awaited_.begin()).mapped()(fail(error));
    if (const auto closed = std::exchange(closed_, {}))
        closed();
}

/// Polls, because the Supervisor may be one that `connect` has yet to start.
void Probe::watchEntry()
{
    if (!opened_)
        return;
    watchTimer_.startIn(watchInterval);
    if (!observer_.isAttached()) {
        observer_.attach();
        return;
    }
    const std::vector<EntryStatus>& entries = observer_.status().entries;
    const auto entry = std::ranges::find(entries, server_, &EntryStatus::name);
    if (entry == entries.end())
        return;
    const Instant now = systemClock().now();
    if (std::exchange(health_, entry->health).state != health_.state)
        healthSince_ = now;
    if (now >= healthSince_ + settlingTime)
        return judgeEntry();
    // One failed attempt is no outage, and the next might otherwise be a whole backoff step away.
    if (health_.state > State::Starting && now >= healthSince_ + retryDelay && !std::exchange(hasRetried_, true))
        observer_.order({control::Verb::Retry, server_});
}

void Probe::judgeEntry()
{
    // Some servers never answer a method that they lack.
    if (health_.state == State::Connected && isGreeted_)
        return finishOpening({});
    if (health_.state > State::Starting) {
        finishOpening(fail(QString("'%1' cannot be reached (%2)%3; `bridgekeeper logs` may say more")
                               .arg(server_, nameOf(health_.state), becauseOf(health_.lastError))));
    }
}

void Probe::judgeTrial()
{
    if (health_.state == State::Connected && isGreeted_)
        return finishOpening({});
    if (!health_.lastError.isEmpty() && !(awaitsLaunch_ && health_.state == State::Reconnecting))
        finishOpening(fail(health_.lastError));
}

void Probe::finishOpening(const Result<>& result)
{
    openTimer_.stop();
    if (const auto opened = std::exchange(opened_, {}))
        opened(result);
}

} // namespace bk
