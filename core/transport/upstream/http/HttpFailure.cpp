#include "transport/upstream/http/HttpFailure.h"

#include "base/platform/Bytes.h"
#include "base/platform/Log.h"
#include "base/platform/Words.h"
#include "base/settings/Url.h"
#include "transport/upstream/http/ProxyRefusals.h"

#include <QRegularExpression>

namespace bk {
namespace {

constexpr qsizetype quotedBytes = 4096;

std::optional<Message> errorIn(const QByteArray& body)
{
    const auto json = parseWireJson(body);
    const auto message = json ? Message::from(*json) : std::nullopt;
    return message && message->error() ? message : std::nullopt;
}

/// The words of a body that may be JSON-RPC, an HTML error page or plain text.
QString wordsIn(const QByteArray& body)
{
    if (const auto reply = errorIn(body))
        return log::excerpt(reply->error()["message"].toText());
    constexpr qsizetype reach = 16 * 1024;
    QString text = QString::fromUtf8(body.left(reach)).trimmed();
    if (text.startsWith('<')) {
        static const QRegularExpression markup(R"(<(head|style|script)\b.*?(</\1>|\z)|<[^>]*>)",
                                               QRegularExpression::DotMatchesEverythingOption
                                                   | QRegularExpression::CaseInsensitiveOption);
        text.replace(markup, " ");
    }
    return log::excerpt(text);
}

ErrorCode codeOf(int status, const QString& words, bool isRefusal)
{
    if (status == 404)
        return ErrorCode::NotFound;
    if (status == 401 || status == 403)
        return ErrorCode::Unauthorized;
    if (isRefusal)
        return ErrorCode::Overloaded;
    if (status == 400 || (status == 500 && words.contains("session", Qt::CaseInsensitive)))
        return ErrorCode::SessionInDoubt;
    if (status == 408 || (status >= 502 && status <= 504) || (status >= 520 && status <= 530))
        return ErrorCode::BadGateway;
    return status == 405 ? ErrorCode::WrongUrl : ErrorCode::Rejected;
}

/// Whether the response proves that the request has not run.
bool isRefusal(const HttpTransfer& transfer)
{
    const int status = transfer.status();
    if (status == 403)
        return transfer.header("WWW-Authenticate").contains("insufficient_scope");
    const bool isWhole = transfer.error() == HttpTransfer::Error::None;
    return status == 401 || status == 429
           || (isWhole && isProxyRefusal(status, viewOf(transfer.header("Server")), viewOf(transfer.body())));
}

} // namespace

Failure failureOf(const HttpTransfer& transfer)
{
    const int status = transfer.status();
    switch (transfer.error()) {
    case HttpTransfer::Error::Refused: return Failure::notSent(ErrorCode::ConnectionRefused, transfer.errorText());
    case HttpTransfer::Error::Unreachable: return Failure::notSent(transfer.whyUnreachable(), transfer.errorText());
    case HttpTransfer::Error::TooLarge: return {Delivery::MaybeRan, ErrorCode::Rejected, transfer.errorText(), status};
    case HttpTransfer::Error::Redirect:
        return {status == 307 || status == 308 ? Delivery::Refused : Delivery::MaybeRan, ErrorCode::WrongUrl,
                transfer.errorText(), status};
    case HttpTransfer::Error::Cut:
        if (status == 0 || transfer.isSuccess())
            return Failure::maybeRan(ErrorCode::ConnectionCut, transfer.errorText());
        break;
    case HttpTransfer::Error::None: break;
    }
    QString words = wordsIn(transfer.body());
    if (const QString repeated = QString::number(status) + ' '; words.startsWith(repeated))
        words.remove(0, repeated.size());
    if (status == 407)
        words = "the proxy wants credentials; put them in its variable";
    const Endpoint& endpoint = transfer.request().endpoint;
    const QString place = endpoint.isDerived() ? " from " + log::excerpt(displayUrl(endpoint.url())) : QString();
    const bool hasNotRun = isRefusal(transfer);
    return {hasNotRun ? Delivery::Refused : Delivery::MaybeRan,
            codeOf(status, words, hasNotRun),
            QString("HTTP %1").arg(status) + place + (words.isEmpty() ? "" : ", " + words),
            status,
            transfer.retryAfter(),
            errorIn(transfer.body()),
            transfer.header("WWW-Authenticate")};
}

ReplyBody::ReplyBody(HttpTransfer& transfer)
    : start(transfer.body().constData(), std::min(transfer.body().size(), quotedBytes)),
      messages(messagesIn(transfer.takeBody()))
{
}

QString ReplyBody::whyNoReply() const
{
    return (messages ? "it answers another request" : messages.error()) + because(wordsIn(start));
}

} // namespace bk
