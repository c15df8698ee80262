// One HTTP request and its response. A body is sent at most once, whatever happens to the connection.
#pragma once

#include "base/platform/Descriptor.h"
#include "base/platform/Error.h"
#include "base/protocol/Message.h"
#include "base/settings/Headers.h"
#include "transport/http/CookieJar.h"

#include <QUrl>

#include <array>

struct curl_slist;

namespace bk {

class HttpClient;

/// Where requests go, with what every one of them needs worked out once.
class Endpoint {
public:
    Endpoint() = default;
    explicit Endpoint(const QUrl& url, const QString& caFile = {});

    const QUrl& url() const { return url_; }
    /// The same trust, for another URL.
    Endpoint at(const QUrl& url) const;
    /// Whether the server has led here, from the URL that the user gave.
    bool isDerived() const { return isDerived_; }

private:
    friend class HttpTransfer;

    QUrl url_;
    QByteArray encoded_;
    QByteArray caFile_;
    bool isLoopback_ = false;
    bool isDerived_ = false;
};

struct HttpRequest {
    /// Connect sends nothing. It opens a TCP connection to an `http` URL's host and port, never through a proxy.
    enum class Verb { Get, Post, Delete, Connect };

    Verb verb = Verb::Get;
    Endpoint endpoint;
    Headers headers;
    /// `body` points into `bodyOwner`.
    QByteArray bodyOwner;
    std::string_view body;
    /// An unsafe request avoids a connection that has been idle, which the server may be about to close.
    bool isSafe = true;
    /// For what has arrived and not been taken, after decompression.
    qsizetype limit = maxMessageBytes;
    /// For the whole transfer; 0 means none.
    Duration timeout{};
    /// Null when cookies are neither sent nor kept.
    CookieJar cookies;
};

/// Destroying a transfer aborts it. Redirects are followed within the origin, and are an error beyond it.
class HttpTransfer {
public:
    enum class Error { None, Refused, Unreachable, Cut, TooLarge, Redirect };
    /// Runs from the event loop when the head, more body or the end has arrived. It may destroy the transfer.
    using Handler = std::function<void(HttpTransfer&)>;

    HttpTransfer(HttpClient& client, HttpRequest request, Handler handler);
    ~HttpTransfer();
    Q_DISABLE_COPY_MOVE(HttpTransfer)

    void setPaused(bool paused);

    /// 0 until the head has arrived.
    int status() const { return status_; }
    bool isSuccess() const { return status_ >= 200 && status_ < 300; }
    bool isEventStream() const { return isEventStream_; }
    /// Empty when it is absent; repeated ones are joined with commas.
    QByteArray header(const char* name) const;
    /// Retry-After, whether it came as seconds or as a date.
    Duration retryAfter() const;
    const QByteArray& body() const { return body_; }
    QByteArray takeBody() { return std::exchange(body_, {}); }
    /// The connection of a Verb::Connect that has finished with no error.
    Descriptor takeSocket() { return std::move(socket_); }

    bool isFinished() const { return isFinished_; }
    /// Refused and Unreachable promise that the server has not read the request.
    Error error() const { return error_; }
    ErrorCode whyUnreachable() const { return whyUnreachable_; }
    const QString& errorText() const { return errorText_; }
    const HttpRequest& request() const { return request_; }

private:
    friend class HttpClient;

    void configure();
    void configureTrust();
    void configureConnectOnly();
    void start();
    void finish(int code);
    void notify();
    bool followRedirect();
    size_t onHeader(std::string_view line);
    size_t onBody(std::string_view bytes);

    HttpClient& client_;
    HttpRequest request_;
    Handler handler_;
    void* handle_;
    curl_slist* headerList_ = nullptr;
    std::array<char, 256> curlError_{};
    QByteArray body_;
    Descriptor socket_;
    QString errorText_;
    Error error_ = Error::None;
    ErrorCode whyUnreachable_ = ErrorCode::Unreachable;
    int status_ = 0;
    int redirects_ = 0;
    bool wasPosted_ = false;
    bool isRedirect_ = false;
    bool isEventStream_ = false;
    bool isFinished_ = false;
    bool isMarked_ = false;
    bool isPaused_ = false;
    bool isStalled_ = false;
};

} // namespace bk
