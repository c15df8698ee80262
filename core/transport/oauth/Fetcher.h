// The small HTTP exchanges of OAuth, each bounded in time and size.
#pragma once

#include "transport/oauth/Resource.h"

#include <list>

namespace bk::auth {

/// An OAuth `error` with its description, fit to show.
QString describeRefusal(const QString& error, const QString& description);

struct Answer {
    /// 0 when no whole response came.
    int status = 0;
    /// No value when the body is not a JSON object.
    std::optional<QJsonObject> json;
    bool isWebPage = false;
    /// Who answered what. It quotes no more of the body than an OAuth error.
    QString summary;

    bool isSuccess() const { return status / 100 == 2; }
    /// Whether asking again later may bring another answer.
    bool isTransient() const { return status == 0 || status == 408 || status == 429 || status >= 500; }
    QString text(const char* member) const { return json ? json->value(member).toString() : QString(); }
};

/// Destroying it abandons its exchanges. A handler may do that.
class Fetcher {
public:
    using Handler = std::function<void(const Answer&)>;

    Fetcher(HttpClient& client, const Resource& resource) : client_(client), resource_(resource) {}

    const Resource& resource() const { return resource_; }
    void get(const QUrl& url, Handler done);
    void post(const QUrl& url, Headers headers, const QByteArray& body, Handler done);

private:
    void start(HttpRequest request, Handler done);

    HttpClient& client_;
    const Resource& resource_;
    std::list<HttpTransfer> transfers_;
};

} // namespace bk::auth
