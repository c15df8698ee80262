#include "transport/upstream/revisions/Translator.h"

#include "base/platform/Log.h"
#include "base/protocol/Revision.h"

namespace bk {
namespace {

constexpr int maxRoundsOfInput = 50;
constexpr int maxPagesRelisted = 100;

/// Nothing that was refused for want of input has been carried out.
Failure lackOfInput(const QString& detail)
{
    return Failure::refused(ErrorCode::Rejected, detail);
}

} // namespace

Translator::Translator(std::unique_ptr<Upstream> inner, Duration retryInterval)
    : inner_(std::move(inner)), subscription_(*inner_, retryInterval, [this](const Json& params) {
          return stamped(Message::request("0"_json, Method::Listen, params));
      })
{
}

void Translator::open(Listener& listener)
{
    translates_ = false;
    subscription_.reset();
    // The Session has withdrawn their questions, so these start over and ask again.
    std::vector<Ticket> asking;
    for (const auto& [ticket, translation] : translations_) {
        if (translation.stage == Stage::Asking)
            asking.push_back(ticket);
    }
    UpstreamLayer::open(listener);
    for (const Ticket ticket : asking)
        fail(ticket, Failure::notSent(ErrorCode::ConnectionRefused, "it went away while a question was open"));
}

void Translator::send(const Outgoing& outgoing)
{
    const Message& message = outgoing.message;
    if (message.isRequest() && message.method() == Method::Initialize) {
        meta_ = revision::metaFor(message.params());
        isClientStateless_ = false;
        translations_[outgoing.ticket] = {Stage::Handshake, message, true, message, outgoing.ticket};
    } else if (message.method() == Method::Cancelled) {
        if (const auto cancelled = translations_.find(ticketIn(message.param("requestId")));
            cancelled != translations_.end())
            return inner_->send({outgoing.ticket, message.withParam("requestId", idFor(cancelled->second.sentAs))});
        if (translates_)
            return outer().accepted(outgoing.ticket);
    } else if (translates_ || (isClientStateless_ && message.method() == Method::Ping)) {
        return translate(outgoing);
    } else if (message.isRequest() && revision::isStateless(message)) {
        meta_ = message.param("_meta").without("progressToken");
        isClientStateless_ = true;
        translations_[outgoing.ticket] = {Stage::Sent, message, outgoing.isSafe, message, outgoing.ticket};
    }
    inner_->send(outgoing);
}

void Translator::abandon(Ticket ticket)
{
    subscription_.abandon(ticket);
    inner_->abandon(translations_.contains(ticket) ? take(ticket).sentAs : ticket);
}

void Translator::close(std::function<void()> done)
{
    subscription_.reset();
    translations_.clear();
    owners_.clear();
    inner_->close(std::move(done));
}

void Translator::hint(Hint hint)
{
    if (hint == Hint::Established && translates_)
        return subscription_.start(outer());
    inner_->hint(hint);
    if (hint == Hint::NetworkChanged)
        subscription_.renew();
}

void Translator::translate(const Outgoing& outgoing)
{
    const Ticket ticket = outgoing.ticket;
    const Message& message = outgoing.message;
    if (!message.isRequest()) {
        // The stateless revision has no other message from a client that is not a request.
        outer().accepted(ticket);
        if (message.isResponse())
            takeAnswer(message);
        return;
    }
    switch (message.method()) {
    case Method::SetLevel:
        meta_ = meta_.with(revision::logLevelKey, message.param("level"));
        return outer().replied(ticket, Message::reply(message.id(), "{}"_json));
    case Method::Subscribe:
    case Method::Unsubscribe: return subscription_.change(ticket, message, outer());
    case Method::Ping:
        return forward(ticket, translations_[ticket] = {Stage::Sent, message},
                       stamped(Message::request(message.id(), Method::Discover)));
    default: return forward(ticket, translations_[ticket] = {Stage::Sent, message, outgoing.isSafe}, stamped(message));
    }
}

/// Each request after the first needs an id of its own.
void Translator::forward(Ticket ticket, Translation& translation, const Message& request)
{
    translation.sent = request;
    const bool isFirst = translation.sentAs == noTicket;
    sendAs(ticket, translation,
           isFirst ? Outgoing{ticket, request, translation.isSafe} : Outgoing::of(request, translation.isSafe));
}

void Translator::sendAs(Ticket ticket, Translation& translation, const Outgoing& outgoing)
{
    owners_.erase(std::exchange(translation.sentAs, outgoing.ticket));
    owners_.emplace(outgoing.ticket, ticket);
    inner_->send(outgoing);
}

Ticket Translator::ownerOf(Ticket sentAs) const
{
    const auto found = owners_.find(sentAs);
    return found == owners_.end() ? sentAs : found->second;
}

void Translator::replied(Ticket sentAs, const Message& reply)
{
    if (subscription_.ended(sentAs, {}))
        return;
    const Ticket ticket = ownerOf(sentAs);
    const auto found = translations_.find(ticket);
    if (found == translations_.end())
        return outer().replied(ticket, reply);
    Translation& translation = found->second;
    switch (translation.stage) {
    case Stage::Handshake:
        // Some servers answer it with the revision that has no handshake, which an older client cannot use.
        return reply.error() || reply.result()["protocolVersion"].toString() == revision::stateless
                   ? discover(ticket, translation, {.reply = reply})
                   : finish(ticket, reply);
    case Stage::Discovery: return discovered(ticket, reply);
    case Stage::Relisting:
        if (const Json cursor = reply.result()["nextCursor"];
            cursor.isString() && translation.listPages < maxPagesRelisted)
            return relist(ticket, translation, cursor);
        translation.stage = Stage::Sent;
        return forward(ticket, translation, translation.sent);
    case Stage::Sent:
    case Stage::Asking: break;
    }
    // The transport derives headers from the tool's schema, which may have changed.
    if (reply.hasError(RpcError::HeaderMismatch) && translation.listPages == 0
        && translation.request.method() == Method::CallTool)
        return relist(ticket, translation, {});
    if (revision::isStateless(translation.request))
        return finish(ticket, reply);
    const Json::Members result = reply.result().members();
    if (revision::asksForInput(result))
        return ask(ticket, translation, result);
    // Older clients take nothing but an object there, and the content says the same.
    const bool isUnfit = result["structuredContent"] && !result["structuredContent"].isObject();
    finish(ticket, isUnfit ? reply.withResult(reply.result().without("structuredContent")) : reply);
}

void Translator::failed(Ticket sentAs, const Failure& failure)
{
    if (subscription_.ended(sentAs, failure))
        return;
    const Ticket ticket = ownerOf(sentAs);
    const auto found = translations_.find(ticket);
    if (found == translations_.end())
        return outer().failed(ticket, failure);
    Translation& translation = found->second;
    const bool isTurnedAway =
        failure.status == 400
        || (failure.reply && failure.status < 500 && failure.status != 429 && failure.code != ErrorCode::Unauthorized);
    if (translation.stage == Stage::Handshake && isTurnedAway)
        return discover(ticket, translation, failure);
    if (translation.stage == Stage::Discovery && (isTurnedAway || failure.isRejection() || failure.saysSessionIsLost()))
        return discovered(ticket, {});
    // Here 400 and 404 can be a reply like any other. Only a change of revision is worth a new start.
    if (translation.stage == Stage::Sent && (failure.status == 400 || failure.status == 404) && failure.reply
        && ticketIn(failure.reply->id()) == sentAs && revision::isOrdinaryError(*failure.reply))
        return replied(sentAs, *failure.reply);
    fail(ticket, failure);
}

void Translator::received(const Message& message, Ticket origin)
{
    const Json id = translates_ ? message.param("_meta")[revision::subscriptionKey] : Json();
    // A stateless client that shares the server has subscriptions of its own.
    if (!id || translations_.contains(ticketIn(id)))
        outer().received(message, ownerOf(origin));
    else if (message.method() == Method::Acknowledged)
        subscription_.acknowledged(ticketIn(id));
    else
        outer().received(message.withParam("_meta", message.param("_meta").without(revision::subscriptionKey)),
                         noTicket);
}

void Translator::lost(const Failure& failure)
{
    subscription_.reset();
    outer().lost(failure);
}

void Translator::discover(Ticket ticket, Translation& translation, const Failure& refusal)
{
    translation.stage = Stage::Discovery;
    translation.refusal = refusal;
    forward(ticket, translation, stamped(Message::request(translation.request.id(), Method::Discover)));
}

void Translator::discovered(Ticket ticket, const Message& reply)
{
    const Translation translation = take(ticket);
    const Json result = revision::handshakeFrom(reply.result(), translation.request.params());
    if (result) {
        translates_ = true;
        subscription_.offer(reply.result()["capabilities"]);
        outer().replied(ticket, Message::reply(translation.request.id(), result));
    } else if (translation.refusal->status == 0) {
        outer().replied(ticket, *translation.refusal->reply);
    } else {
        outer().failed(ticket, *translation.refusal);
    }
}

void Translator::relist(Ticket ticket, Translation& translation, const Json& cursor)
{
    translation.stage = Stage::Relisting;
    ++translation.listPages;
    const Message list = Message::request("0"_json, Method::ListTools, Json().with("cursor", cursor));
    sendAs(ticket, translation, Outgoing::of(stamped(list)));
}

void Translator::ask(Ticket ticket, Translation& translation, const Json::Members& result)
{
    if (++translation.rounds > maxRoundsOfInput)
        return fail(ticket, lackOfInput(QString("it asked for input %1 times").arg(maxRoundsOfInput)));
    translation.stage = Stage::Asking;
    translation.requestState = result["requestState"];
    translation.answers.clear();
    std::vector<Message> questions;
    for (const auto& [key, input] : result["inputRequests"].members()) {
        const auto question = revision::questionFrom(input, Json::string(std::to_string(nextTicket())));
        if (!question)
            return fail(ticket, lackOfInput("it asked for input in a form that cannot be read"));
        translation.questions.emplace(question->id().toString(), key);
        questions.push_back(*question);
    }
    if (questions.empty())
        return retryWithAnswers(ticket, translation);
    for (const Message& question : questions)
        outer().received(question, ticket);
}

void Translator::takeAnswer(const Message& answer)
{
    for (auto& [ticket, translation] : translations_) {
        const auto question = translation.questions.extract(answer.id().toString());
        if (!question)
            continue;
        if (answer.error()) {
            const QString words = log::excerpt(answer.error()["message"].toText());
            return fail(ticket, lackOfInput("it needs input that the client did not give: " + words));
        }
        translation.answers.push_back({question.mapped(), answer.result()});
        if (translation.questions.empty())
            retryWithAnswers(ticket, translation);
        return;
    }
}

void Translator::retryWithAnswers(Ticket ticket, Translation& translation)
{
    translation.stage = Stage::Sent;
    const Json answers = translation.answers.empty() ? Json() : Json::object(translation.answers);
    const Json params =
        translation.request.params().with("inputResponses", answers).with("requestState", translation.requestState);
    forward(ticket, translation, stamped(translation.request.withParams(params)));
}

void Translator::finish(Ticket ticket, const Message& reply)
{
    take(ticket);
    outer().replied(ticket, reply);
}

void Translator::fail(Ticket ticket, Failure failure)
{
    if (!translations_.contains(ticket))
        return;
    const Ticket sentAs = take(ticket).sentAs;
    if (failure.reply && ticketIn(failure.reply->id()) == sentAs)
        failure.reply = failure.reply->withId(idFor(ticket));
    outer().failed(ticket, failure);
}

/// Ends a translation, and withdraws the questions that it still has open.
Translator::Translation Translator::take(Ticket ticket)
{
    Translation translation = std::move(translations_.extract(ticket).mapped());
    owners_.erase(translation.sentAs);
    for (const auto& [id, key] : translation.questions)
        outer().received(Message::cancellation(Json::string(id), "The call has ended."), noTicket);
    return translation;
}

Message Translator::stamped(const Message& request) const
{
    Json meta = meta_;
    for (const auto& [key, value] : request.param("_meta").members())
        meta = meta.with(key, value);
    return request.withParam("_meta", meta);
}

} // namespace bk
