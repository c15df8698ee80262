// An HTTP server as the transports reach it: its URL and the user's headers.
#pragma once

#include "base/protocol/Json.h"
#include "transport/http/HttpClient.h"
#include "transport/http/HttpTransfer.h"

namespace bk {

struct RemoteServer {
    HttpClient& client;
    Endpoint endpoint;
    /// They may be read again while the server is in use.
    const Headers& headers;
    Duration retryInterval;
    /// The header of the current sign-in, which may be empty. Null for a server with credentials of the user's own.
    const QByteArray* authorization = nullptr;
    /// A transport starts each upstream session with a new one.
    CookieJar cookies;

    bool isSignedIn() const { return authorization != nullptr && !authorization->isEmpty(); }
    /// A request with the user's headers, and those of `own` that the user has not set.
    HttpRequest request(HttpRequest::Verb verb, const Headers& own) const;
    HttpRequest post(const Json& body, bool isSafe, const Headers& own) const;
};

} // namespace bk
