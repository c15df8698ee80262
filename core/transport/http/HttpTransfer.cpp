#include "transport/http/HttpTransfer.h"

#include "base/platform/Log.h"
#include "base/platform/Memory.h"
#include "base/platform/Program.h"
#include "base/platform/Sockets.h"
#include "base/platform/System.h"
#include "base/settings/Url.h"
#include "transport/http/Curl.h"
#include "transport/http/HttpClient.h"

#include <QDirIterator>
#include <QRegularExpression>

namespace bk {
namespace {

constexpr Duration connectTimeout = 10s;
constexpr long keepAliveSeconds = 15;
/// curl counts whole seconds, so 1 means "under two". Servers close idle connections after two or more.
constexpr long idleSecondsIfUnsafe = 1;
constexpr long idleSecondsIfSafe = 60;
constexpr long bufferBytes = 256 * 1024;
constexpr long errorPageBytesPerSecond = 4096;
constexpr int maxRedirects = 5;

/// The system's authorities, one file each. Reading their bundle as well would cost each new connection 25 ms.
bool hasAuthorityFolder()
{
    static const bool found = [] {
        const char* folder = curl().version_info(CURLVERSION_NOW)->capath;
        return folder != nullptr && QDirIterator(folder, {"*.0"}).hasNext();
    }();
    return found;
}

/// curl's words, with the fix where they do not suggest it.
Error explained(CURLcode code, QString words, const QUrl& url)
{
    // curl quotes a proxy's whole URL.
    static const QRegularExpression userInfo(R"([^\s'/]+:\S*@)");
    words = log::excerpt(words.replace(userInfo, "***@"));
    if (code == CURLE_PEER_FAILED_VERIFICATION && !words.contains("subject name"))
        return {ErrorCode::UntrustedCertificate, words + " (for a private certificate authority, pass --ca-file)"};
    if (code == CURLE_SSL_CACERT_BADFILE)
        return {ErrorCode::UntrustedCertificate, words};
    if (code == CURLE_PEER_FAILED_VERIFICATION)
        return {ErrorCode::WrongCertificateName, words};
    if (code == CURLE_SSL_CONNECT_ERROR && words.contains("wrong version number"))
        return {ErrorCode::WrongUrl,
                QString("port %1 does not speak TLS; its URL may start with http://").arg(url.port(443))};
    const bool isUnknownHost = code == CURLE_COULDNT_RESOLVE_HOST || code == CURLE_COULDNT_RESOLVE_PROXY;
    return {isUnknownHost ? ErrorCode::HostNotFound : ErrorCode::Unreachable, words};
}

} // namespace

Endpoint::Endpoint(const QUrl& url, const QString& caFile)
    : url_(url), encoded_(url.toEncoded(QUrl::RemoveFragment)), caFile_(caFile.toUtf8()), isLoopback_(isLoopback(url))
{
}

Endpoint Endpoint::at(const QUrl& url) const
{
    Endpoint other(url, QString::fromUtf8(caFile_));
    other.isDerived_ = true;
    return other;
}

HttpTransfer::HttpTransfer(HttpClient& client, HttpRequest request, Handler handler)
    : client_(client), request_(std::move(request)), handler_(std::move(handler)), handle_(client.takeHandle())
{
    static_assert(sizeof curlError_ >= CURL_ERROR_SIZE);
    configure();
    configureTrust();
    if (request_.verb == HttpRequest::Verb::Connect)
        configureConnectOnly();
    start();
}

HttpTransfer::~HttpTransfer()
{
    client_.forget(this);
    client_.remove(handle_);
    // A reset would leave the handle with these cookies.
    curl().easy_setopt(handle_, CURLOPT_SHARE, static_cast<void*>(nullptr));
    // In curl 7.88, a reset leaks the list of cookie files.
    curl().easy_setopt(handle_, CURLOPT_COOKIEFILE, static_cast<char*>(nullptr));
    // In curl 7.88, a failed resend leaves a mark that survives a reset and fails the handle's next POST.
    if (isFinished_ && error_ == Error::None)
        client_.returnHandle(handle_);
    else
        curl().easy_cleanup(handle_);
    curl().slist_free_all(headerList_);
}

void HttpTransfer::configure()
{
    const auto set = [this](CURLoption option, auto value) { curl().easy_setopt(handle_, option, value); };
    headerList_ = curl().slist_append(nullptr, "Expect:");
    for (const Header& header : request_.headers) {
        // curl joins these with the session's cookies, since a request may have only one such header.
        if (request_.cookies && header.isNamed("Cookie")) {
            set(CURLOPT_COOKIE, header.value.constData());
            continue;
        }
        // To curl, `Name:` means "leave this header out" and `Name;` means an empty one.
        const QByteArray line = header.value.isEmpty() ? header.name + ';' : header.name + ": " + header.value;
        curl().slist_append(headerList_, line.constData());
    }
    static const QByteArray agent = QByteArray("bridgekeeper/") + program::version();
    set(CURLOPT_HTTPHEADER, headerList_);
    set(CURLOPT_USERAGENT, agent.constData());
    set(CURLOPT_PRIVATE, this);
    set(CURLOPT_ERRORBUFFER, curlError_.data());
    set(CURLOPT_NOSIGNAL, 1L);
    // With a connection for each call, a failure, a cancel and a pause each concern that call alone.
    set(CURLOPT_HTTP_VERSION, static_cast<long>(CURL_HTTP_VERSION_1_1));
    set(CURLOPT_ACCEPT_ENCODING, "");
    set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    set(CURLOPT_CONNECTTIMEOUT_MS, static_cast<long>(connectTimeout.count()));
    set(CURLOPT_TIMEOUT_MS, static_cast<long>(request_.timeout.count()));
    set(CURLOPT_TCP_KEEPALIVE, 1L);
    set(CURLOPT_TCP_KEEPIDLE, keepAliveSeconds);
    set(CURLOPT_TCP_KEEPINTVL, keepAliveSeconds);
    set(CURLOPT_MAXAGE_CONN, request_.isSafe ? idleSecondsIfSafe : idleSecondsIfUnsafe);
    if (request_.cookies) {
        set(CURLOPT_SHARE, request_.cookies.get());
        // An empty name turns cookies on without reading a file.
        set(CURLOPT_COOKIEFILE, "");
    }
    // A lookup that hangs must not block the end of a transfer.
    set(CURLOPT_QUICK_EXIT, 1L);
    if (client_.distrustedAt_) {
        const auto age = std::chrono::floor<std::chrono::seconds>(systemClock().now() - *client_.distrustedAt_);
        if (age < 2s)
            set(CURLOPT_FRESH_CONNECT, 1L);
        else
            set(CURLOPT_MAXLIFETIME_CONN, static_cast<long>(age.count() - 1));
    }
    if (request_.endpoint.isLoopback_) {
        set(CURLOPT_PROXY, "");
        set(CURLOPT_SOCKOPTFUNCTION, curl_sockopt_callback([](void*, curl_socket_t socket, curlsocktype) {
                sockets::reportRefusalAtOnce(static_cast<qintptr>(socket));
                return CURL_SOCKOPT_OK;
            }));
    }

    using Callback = size_t (*)(char*, size_t, size_t, HttpTransfer*);
    set(CURLOPT_HEADERDATA, this);
    set(CURLOPT_HEADERFUNCTION,
        Callback([](char* line, size_t, size_t size, HttpTransfer* self) { return self->onHeader({line, size}); }));
    set(CURLOPT_WRITEDATA, this);
    set(CURLOPT_WRITEFUNCTION,
        Callback([](char* bytes, size_t, size_t size, HttpTransfer* self) { return self->onBody({bytes, size}); }));
    if (request_.verb == HttpRequest::Verb::Delete)
        set(CURLOPT_CUSTOMREQUEST, "DELETE");
    if (request_.verb == HttpRequest::Verb::Post) {
        // A small body leaves in one packet with the head, which spares the server a wake-up.
        set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request_.body.size()));
        set(CURLOPT_POSTFIELDS, request_.body.empty() ? "" : request_.body.data());
        // curl sends a POST again when a reused connection closes before the reply. It asks here before each send.
        set(CURLOPT_PREREQDATA, this);
        set(CURLOPT_PREREQFUNCTION, curl_prereq_callback([](void* self, char*, char*, int, int) {
                return std::exchange(static_cast<HttpTransfer*>(self)->wasPosted_, true) ? CURL_PREREQFUNC_ABORT
                                                                                         : CURL_PREREQFUNC_OK;
            }));
    }
    if (std::ssize(request_.body) > bufferBytes) {
        set(CURLOPT_UPLOAD_BUFFERSIZE, bufferBytes);
        set(CURLOPT_BUFFERSIZE, bufferBytes);
    }
}

void HttpTransfer::configureTrust()
{
    const auto set = [this](CURLoption option, auto value) { curl().easy_setopt(handle_, option, value); };
    // Windows has its authorities in a store, and would refuse a private one that publishes no revocation list.
    if (thisSystem == System::Windows)
        set(CURLOPT_SSL_OPTIONS, static_cast<long>(CURLSSLOPT_NATIVE_CA | CURLSSLOPT_REVOKE_BEST_EFFORT));

    static const QByteArray usersFile = qgetenv("SSL_CERT_FILE");
    const QByteArray& file = request_.endpoint.caFile_.isEmpty() ? usersFile : request_.endpoint.caFile_;
    if (!file.isEmpty()) {
        set(CURLOPT_CAINFO, file.constData());
        set(CURLOPT_PROXY_CAINFO, file.constData());
    } else if (hasAuthorityFolder()) {
        set(CURLOPT_CAINFO, static_cast<const char*>(nullptr));
    }
}

void HttpTransfer::configureConnectOnly()
{
    const auto set = [this](CURLoption option, auto value) { curl().easy_setopt(handle_, option, value); };
    set(CURLOPT_CONNECT_ONLY, 1L);
    set(CURLOPT_PROXY, "");
    set(CURLOPT_FRESH_CONNECT, 1L);
    // With reuse forbidden, curl closes the connection as the transfer ends, after those of any failed attempts.
    // The callback keeps the latest socket open instead.
    set(CURLOPT_FORBID_REUSE, 1L);
    set(CURLOPT_CLOSESOCKETDATA, this);
    set(CURLOPT_CLOSESOCKETFUNCTION, curl_closesocket_callback([](void* self, curl_socket_t socket) {
            static_cast<HttpTransfer*>(self)->socket_ = sockets::adopt(static_cast<qintptr>(socket));
            return 0;
        }));
}

void HttpTransfer::start()
{
    curl().easy_setopt(handle_, CURLOPT_URL, request_.endpoint.encoded_.constData());
    client_.add(handle_);
}

void HttpTransfer::setPaused(bool paused)
{
    isPaused_ = paused;
    if (!paused && std::exchange(isStalled_, false)) {
        curl().easy_pause(handle_, CURLPAUSE_CONT);
        client_.rearm();
    }
}

QByteArray HttpTransfer::header(const char* name) const
{
    QByteArray value;
    curl_header* found = nullptr;
    for (size_t index = 0; curl().easy_header(handle_, name, index, CURLH_HEADER, -1, &found) == CURLHE_OK; ++index)
        value.append(index > 0 ? ", " : "").append(found->value);
    return value.trimmed();
}

Duration HttpTransfer::retryAfter() const
{
    curl_off_t seconds = 0;
    curl().easy_getinfo(handle_, CURLINFO_RETRY_AFTER, &seconds);
    return std::clamp<std::chrono::seconds>(std::chrono::seconds(seconds), 0s, 24h);
}

size_t HttpTransfer::onHeader(std::string_view line)
{
    if (line != "\r\n" && line != "\n")
        return line.size();
    long status = 0;
    curl().easy_getinfo(handle_, CURLINFO_RESPONSE_CODE, &status);
    if (status < 200 || status_ != 0)
        return line.size();
    status_ = static_cast<int>(status);
    const char* type = nullptr;
    curl().easy_getinfo(handle_, CURLINFO_CONTENT_TYPE, &type);
    constexpr std::string_view eventStream = "text/event-stream";
    isEventStream_ = qstrnicmp(type, eventStream.data(), eventStream.size()) == 0;
    isRedirect_ = status_ / 100 == 3 && !header("Location").isEmpty();
    if (!isSuccess()) {
        // The status has said what matters, so an error page that stalls is not waited for.
        curl().easy_setopt(handle_, CURLOPT_LOW_SPEED_LIMIT, errorPageBytesPerSecond);
        curl().easy_setopt(handle_, CURLOPT_LOW_SPEED_TIME, 1L);
    }
    curl_off_t length = 0;
    curl().easy_getinfo(handle_, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &length);
    // CURLOPT_MAXFILESIZE would do this, but from libcurl 8.4 it also cuts a stream that has carried as much in all.
    if (length > request_.limit && !isEventStream_) {
        error_ = Error::TooLarge;
        return CURL_WRITEFUNC_ERROR;
    }
    if (length > 0 && !isEventStream_)
        makeRoom(body_, length + Json::padding);
    client_.markChanged(this);
    return line.size();
}

size_t HttpTransfer::onBody(std::string_view bytes)
{
    if (isPaused_) {
        isStalled_ = true;
        return CURL_WRITEFUNC_PAUSE;
    }
    if (body_.size() + std::ssize(bytes) > request_.limit) {
        error_ = Error::TooLarge;
        return CURL_WRITEFUNC_ERROR;
    }
    makeRoom(body_, body_.size() + std::ssize(bytes) + Json::padding);
    body_.append(bytes);
    client_.markChanged(this);
    return bytes.size();
}

void HttpTransfer::finish(int code)
{
    isFinished_ = true;
    client_.markChanged(this);
    if (code == CURLE_OK && error_ == Error::None)
        return;
    long systemError = 0;
    long requestBytes = 0;
    curl().easy_getinfo(handle_, CURLINFO_OS_ERRNO, &systemError);
    curl().easy_getinfo(handle_, CURLINFO_REQUEST_SIZE, &requestBytes);
    const auto result = static_cast<CURLcode>(code);
    const bk::Error error = explained(result, curlError_[0] != 0 ? curlError_.data() : curl().easy_strerror(result),
                                      request_.endpoint.url());
    errorText_ = error.message;
    whyUnreachable_ = error.code;
    // No error code tells whether a POST left: curl may report "could not connect" for its own second try.
    const bool hasLeft =
        status_ != 0
        || (request_.verb == HttpRequest::Verb::Post ? wasPosted_ : requestBytes > 0 && code != CURLE_COULDNT_CONNECT);
    if (error_ == Error::TooLarge) {
        errorText_ = QString("the reply is larger than the limit of %1 bytes").arg(request_.limit);
        body_ = {};
    } else if (hasLeft) {
        error_ = Error::Cut;
        if (code == CURLE_ABORTED_BY_CALLBACK || code == CURLE_COULDNT_CONNECT || code == CURLE_GOT_NOTHING
            || code == CURLE_PARTIAL_FILE)
            errorText_ = "the connection was closed before a reply";
    } else if (code == CURLE_COULDNT_CONNECT && (sockets::wasRefused(systemError) || request_.endpoint.isLoopback_)) {
        error_ = Error::Refused;
        // Beyond loopback it may be a proxy that refuses, and curl's words name the host.
        errorText_ = "the connection was refused" + (request_.endpoint.isLoopback_ ? "" : " (" + errorText_ + ')');
    } else {
        // A connection that dies before the body is sent was closed by a server on its way down.
        const bool wasClosed = code == CURLE_SEND_ERROR || code == CURLE_RECV_ERROR || code == CURLE_GOT_NOTHING;
        error_ = wasClosed || sockets::wasReset(systemError) ? Error::Refused : Error::Unreachable;
    }
}

void HttpTransfer::notify()
{
    if (isRedirect_ && (!isFinished_ || followRedirect()))
        return;
    const Handler handler = handler_;
    handler(*this);
}

/// Returns whether the transfer goes on; otherwise it has an error.
bool HttpTransfer::followRedirect()
{
    const QUrl from = request_.endpoint.url();
    QUrl to = from.resolved(QUrl(QString::fromUtf8(header("Location"))));
    // A server behind a proxy that ends TLS names itself with http.
    if (from.scheme() == "https" && to.scheme() == "http" && to.host() == from.host()
        && (to.port() < 0 || to.port() == from.port())) {
        to.setScheme("https");
        to.setPort(from.port());
    }
    // After any other redirect, a POST may have run.
    const bool keepsRequest = status_ == 307 || status_ == 308 || request_.verb == HttpRequest::Verb::Get;
    if (!keepsRequest || !isSameOrigin(from, to) || ++redirects_ > maxRedirects) {
        error_ = Error::Redirect;
        errorText_ = redirects_ > maxRedirects
                         ? "it redirects in a loop"
                         : QString("it redirects (HTTP %1) to %2, which is not followed; if you trust that URL, use it")
                               .arg(QString::number(status_), log::excerpt(displayUrl(to)));
        return false;
    }
    to.setUserInfo(from.userInfo());
    request_.endpoint = request_.endpoint.at(to);
    client_.remove(handle_);
    curl().easy_setopt(handle_, CURLOPT_LOW_SPEED_TIME, 0L);
    body_.clear();
    error_ = Error::None;
    wasPosted_ = false;
    status_ = 0;
    isRedirect_ = isFinished_ = false;
    start();
    return true;
}

} // namespace bk
