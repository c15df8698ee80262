#include "transport/oauth/Redirect.h"

#include <QTcpSocket>
#include <QTimer>

namespace bk::auth {
namespace {

constexpr const char* callbackPath = "/callback";

void respondWithPage(loopback::Exchange& exchange, int status, const QString& title, const QString& text)
{
    const QString page = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="color-scheme" content="light dark">
<title>Bridgekeeper: %1</title>
<body style="font: 1.1rem/1.5 system-ui, sans-serif; max-width: 34rem; margin: 20vh auto; padding: 0 1rem">
<h1>%1</h1><p>%2</p></body></html>
)";
    exchange.respond(status,
                     {{"Content-Type", "text/html; charset=utf-8"},
                      {"Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'"},
                      {"Cache-Control", "no-store"},
                      {"Referrer-Policy", "no-referrer"}},
                     page.arg(title.toHtmlEscaped(), text.toHtmlEscaped()).toUtf8());
}

} // namespace

Redirect::Redirect(std::function<void(const Form&)> arrived)
    : arrived_(std::move(arrived)), http_([this](loopback::Exchange& exchange) { serve(exchange); }, 0)
{
}

QUrl Redirect::url() const
{
    return http_.url(callbackPath);
}

void Redirect::show(const Result<>& outcome)
{
    if (!browser_)
        return;
    if (outcome)
        respondWithPage(*browser_, 200, "Signed in", "Bridgekeeper has access to the server. You can close this tab.");
    else
        respondWithPage(*browser_, 400, "Not signed in", QString("The sign-in failed: %1.").arg(outcome.error()));
    // The port closes before the event loop would send the page.
    if (auto* socket = qobject_cast<QTcpSocket*>(browser_->parent()))
        socket->flush();
}

void Redirect::serve(loopback::Exchange& exchange)
{
    const loopback::HttpRequest& request = exchange.request();
    if (request.method != "GET" || request.path() != callbackPath)
        return exchange.respond(404);
    const Form query = decodeForm(request.target.mid(request.path().size() + 1));
    // Any page can send a browser here, so a stray request must not end the sign-in.
    if (query["state"] != state_ || !arrived_)
        return respondWithPage(exchange, 400, "Not this sign-in", "This page belongs to no sign-in that is waiting.");
    browser_ = &exchange;
    QTimer::singleShot(0, this, [arrived = std::exchange(arrived_, {}), query] { arrived(query); });
}

} // namespace bk::auth
