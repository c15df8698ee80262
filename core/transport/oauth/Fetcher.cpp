#include "transport/oauth/Fetcher.h"

#include "base/platform/Bytes.h"
#include "base/platform/Log.h"
#include "base/protocol/QtJson.h"
#include "base/settings/Url.h"

namespace bk::auth {
namespace {

constexpr Duration exchangeTimeout = 20s;
constexpr qsizetype maxAnswerBytes = 1 << 20;

Answer answerOf(const HttpTransfer& transfer)
{
    const QString url = log::excerpt(displayUrl(transfer.request().endpoint.url()));
    // A redirect to a login page is how some sites say that they have no such document.
    if (transfer.error() == HttpTransfer::Error::Redirect)
        return {.status = transfer.status(), .summary = url + " redirects elsewhere, which is not followed"};
    if (transfer.error() != HttpTransfer::Error::None)
        return {.summary = QString("%1 gave no answer: %2").arg(url, transfer.errorText())};

    Answer answer{.status = transfer.status(),
                  .isWebPage = transfer.body().trimmed().startsWith('<'),
                  .summary = QString("%1 answered HTTP %2").arg(url, QString::number(transfer.status()))};
    if (const QJsonDocument document = qtDocument(transfer.body()); document.isObject())
        answer.json = document.object();
    else if (answer.isSuccess())
        answer.summary += " with a body that is not a JSON object";
    if (const QString error = answer.text("error"); !error.isEmpty())
        answer.summary += ", " + describeRefusal(error, answer.text("error_description"));
    return answer;
}

} // namespace

QString describeRefusal(const QString& error, const QString& description)
{
    return log::excerpt(description.isEmpty() ? error : QString("%1 (%2)").arg(error, description));
}

void Fetcher::get(const QUrl& url, Handler done)
{
    start({.endpoint = resource_.endpoint.at(url)}, std::move(done));
}

void Fetcher::post(const QUrl& url, Headers headers, const QByteArray& body, Handler done)
{
    start({.verb = HttpRequest::Verb::Post,
           .endpoint = resource_.endpoint.at(url),
           .headers = std::move(headers),
           .bodyOwner = body,
           .body = viewOf(body),
           .isSafe = false},
          std::move(done));
}

void Fetcher::start(HttpRequest request, Handler done)
{
    request.limit = maxAnswerBytes;
    request.timeout = exchangeTimeout;
    request.headers.push_back({"Accept", "application/json"});
    // A gateway in front of the server wants the user's headers on these paths too.
    if (isSameOrigin(resource_.endpoint.url(), request.endpoint.url()))
        addMissingHeaders(request.headers, resource_.headers);
    transfers_.emplace_back(client_, std::move(request), [this, done = std::move(done)](HttpTransfer& transfer) {
        if (!transfer.isFinished())
            return;
        const Answer answer = answerOf(transfer);
        transfers_.remove_if([&transfer](const HttpTransfer& other) { return &other == &transfer; });
        done(answer);
    });
}

} // namespace bk::auth
