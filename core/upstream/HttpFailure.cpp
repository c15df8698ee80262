#include "upstream/HttpFailure.h"

#include "platform/Log.h"
#include "platform/Words.h"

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

Cause causeOf(int status, const QString& words)
{
    switch (status) {
    case 400: return Cause::SessionInDoubt;
    case 401:
    case 403: return Cause::Unauthorized;
    case 404: return Cause::SessionLost;
    case 429: return Cause::Overloaded;
    case 502:
    case 504: return Cause::OutcomeUnknown;
    case 503:
        // Envoy says 503, not 502, when the server behind it dies in mid-call.
        return words.contains("upstream", Qt::CaseInsensitive) && words.contains("reset", Qt::CaseInsensitive)
                   ? Cause::OutcomeUnknown
                   : Cause::Overloaded;
    default: return Cause::Rejected;
    }
}

} // namespace

Failure failureOf(const HttpTransfer& transfer)
{
    const int status = transfer.status();
    switch (transfer.error()) {
    case HttpTransfer::Error::Refused: return {Cause::Refused, transfer.errorText()};
    case HttpTransfer::Error::Unreachable: return {Cause::Unreachable, transfer.errorText()};
    case HttpTransfer::Error::TooLarge:
    case HttpTransfer::Error::Redirect: return {Cause::Rejected, transfer.errorText(), status};
    case HttpTransfer::Error::Cut:
        if (status == 0 || transfer.isSuccess())
            return {Cause::OutcomeUnknown, transfer.errorText()};
        break;
    case HttpTransfer::Error::None: break;
    }
    QString words = wordsIn(transfer.body());
    if (const QString repeated = QString::number(status) + ' '; words.startsWith(repeated))
        words.remove(0, repeated.size());
    if (status == 407)
        words = "the proxy wants credentials; put them in its variable";
    return {causeOf(status, words),
            QString("HTTP %1").arg(status) + (words.isEmpty() ? "" : ", " + words),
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
