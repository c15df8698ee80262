#include "manage/probe/Probe.h"

#include "base/platform/Log.h"
#include "base/platform/Program.h"
#include "base/platform/Words.h"
#include "base/protocol/QtJson.h"
#include "base/protocol/Revision.h"
#include "base/settings/Settings.h"

namespace bk {
namespace {

/// Long enough for a first start through npx or uvx.
constexpr Duration openingTimeout = 40s;
constexpr Duration healthTimeout = 500ms;
constexpr qsizetype maxErrorLength = 2000;

QString wordsOf(const Json& error)
{
    return log::excerpt(error["message"].toText(), maxErrorLength);
}

bool isFromRelay(const Json& error)
{
    return error["message"].toText().startsWith("Bridgekeeper: ");
}

QString becauseOf(const QString& reason)
{
    return because(log::excerpt(reason, maxErrorLength));
}

} // namespace

Probe::Probe(QString server, const QStringList& relay, const QProcessEnvironment& environment)
    : server_(std::move(server)), relay_({QStringList{program::path()} + relay, environment}),
      watch_(server_, [this](const Health& health) { checkEntry(health); }), openTimer_([this] {
          const Health& health = healthSource_ == HealthSource::Trial ? trialHealth_ : watch_.health();
          finishOpening(fail(QString("'%1' did not answer within %2%3")
                                 .arg(server_, formatDuration(openingTimeout), becauseOf(health.lastError))));
      })
{
    connect(&relay_, &ChildProcess::started, this, &Probe::onStarted);
    connect(&relay_, &ChildProcess::failedToStart, this,
            [this](const Error& why) { onEnded("failed: " + why.message); });
    connect(&relay_, &ChildProcess::ended, this, &Probe::onEnded);
}

Result<std::unique_ptr<Probe>> Probe::forEntry(const QString& name)
{
    return loadSettings()
        .and_then([&name](const Settings& settings) { return settings.requireOn(name); })
        .transform([&name](const Entry&) { return std::make_unique<Probe>(name, QStringList{"connect", name}); });
}

std::unique_ptr<Probe> Probe::forTrial(const Entry& entry)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert(trialVariable, QString::fromUtf8(QJsonDocument(entry.toJson()).toJson(QJsonDocument::Compact)));
    auto probe = std::make_unique<Probe>(entry.name, QStringList{"trial"}, environment);
    probe->healthSource_ = HealthSource::Trial;
    probe->awaitsLaunch_ = !entry.options.launch.isEmpty();
    return probe;
}

void Probe::open(Completion<> done)
{
    opened_ = std::move(done);
    openTimer_.startIn(openingTimeout);
    if (healthSource_ == HealthSource::Supervisor)
        watch_.start();
    relay_.start();
}

void Probe::listTools(const Completion<std::vector<Json>>& done)
{
    listMore(std::make_shared<ToolPages>(), {}, done);
}

void Probe::callTool(const QString& name, const Json& arguments, Completion<Json> done)
{
    ask(Method::CallTool, Json::object({{"name", Json::text(name)}, {"arguments", arguments}}), std::move(done));
}

void Probe::close(std::function<void()> done)
{
    opened_ = {};
    watch_.stop();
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

void Probe::listMore(const std::shared_ptr<ToolPages>& pages, const Json& cursor,
                     const Completion<std::vector<Json>>& done)
{
    ask(Method::ListTools, Json::object({{"cursor", cursor}}), [this, pages, done](const Result<Json>& page) {
        const auto next = page.and_then([&pages](const Json& result) { return pages->add(result); });
        if (!next)
            return done(fail(next.error()));
        *next ? listMore(pages, *next, done) : done(pages->tools());
    });
}

void Probe::onStarted()
{
    stdio_ = std::make_unique<LineStream>(relay_.takeStdio(), maxRelayedBytes);
    errors_ = std::make_unique<LineStream>(relay_.takeErrors(), 8 * maxErrorLength);
    connect(stdio_.get(), &LineStream::lineReceived, this, &Probe::onLine);
    connect(errors_.get(), &LineStream::lineReceived, this, &Probe::onErrorLine);
    stdio_->stream().setReading(true);
    errors_->stream().setReading(true);
    ask(Method::Initialize, revision::ownHandshake().params(), std::bind_front(&Probe::onHandshake, this));
}

void Probe::onHandshake(const Result<Json>& greeting)
{
    if (!greeting && healthSource_ == HealthSource::Trial) {
        // This error is worded for a model. A health report with only the cause usually follows, so wait for that.
        lastError_ = greeting.error();
        return refusalTimer_.startIn(healthTimeout);
    }
    if (!greeting)
        return finishOpening(fail(greeting.error()));
    hasHandshake_ = true;
    stdio_->write(Message::notification(Method::Initialized).json());
    if (healthSource_ == HealthSource::Trial)
        return checkTrial();
    // A relay answers `ping` itself, so this harmless request is used to prove that the server responds.
    send(Method::GetPrompt, R"({"name":"bridgekeeper-connection-test"})"_json, [this](const Result<Message>& reply) {
        if (!reply)
            return finishOpening(fail(reply.error()));
        // A running server may reject that request with only an HTTP status, which the relay reports as an error.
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
                                   : Message::errorReply(message->id(), RpcError::MethodNotFound,
                                                         "This client only lists and calls tools.");
        return stdio_->write(answer.json());
    }
    // An error with no id means that the relay could not parse the newest request.
    const qint64 id = message->id().toNumber() ? message->id().bytes().toLongLong() : lastId_;
    if (const auto request = awaited_.extract(id))
        request.mapped()(*message);
}

/// `trial` writes only health reports to stderr.
void Probe::onErrorLine(const Line& line)
{
    const QJsonDocument health = healthSource_ == HealthSource::Trial ? qtDocument(line.text) : QJsonDocument();
    if (!health.isObject()) {
        lastError_ = line.text;
        return;
    }
    trialHealth_ = Health::fromJson(health.object());
    checkTrial();
}

void Probe::onEnded(const QString& how)
{
    if (stdio_) {
        errors_->readRest();
        stdio_->readRest();
        stdio_.reset();
    }
    const QString error = QString("the relay to '%1' %2%3").arg(server_, how, becauseOf(lastError_));
    finishOpening(fail(error));
    while (!awaited_.empty())
        awaited_.extract(awaited_.begin()).mapped()(fail(error));
    if (const auto closed = std::exchange(closed_, {}))
        closed();
}

void Probe::checkEntry(const Health& health)
{
    // Some servers never answer a method that they lack.
    if (health.state == State::Connected && hasHandshake_)
        return finishOpening({});
    if (isTrouble(health.state)) {
        finishOpening(fail(QString("'%1' cannot be reached (%2)%3; `bridgekeeper logs` may say more")
                               .arg(server_, nameOf(health.state), becauseOf(health.lastError))));
    }
}

void Probe::checkTrial()
{
    if (trialHealth_.state == State::Connected && hasHandshake_)
        return finishOpening({});
    if (!trialHealth_.lastError.isEmpty() && !(awaitsLaunch_ && trialHealth_.state == State::Reconnecting))
        finishOpening(fail(trialHealth_.lastError));
}

void Probe::finishOpening(const Result<>& result)
{
    openTimer_.stop();
    watch_.stop();
    if (const auto opened = std::exchange(opened_, {}))
        opened(result);
}

} // namespace bk
