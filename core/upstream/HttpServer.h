// An HTTP server as the transports reach it: its URL, the user's headers, and what its failures mean.
#pragma once

#include "net/HttpClient.h"
#include "net/HttpTransfer.h"
#include "session/Failure.h"

namespace bk {

struct HttpServer {
    HttpClient& client;
    Endpoint endpoint;
    Headers headers;
    Duration retryInterval;
    /// The header of the current sign-in, which may be empty. Null for a server with credentials of the user's own.
    const QByteArray* authorization = nullptr;

    bool isSignedIn() const { return authorization != nullptr && !authorization->isEmpty(); }
    /// A request with the user's headers, and those of `own` that the user has not set.
    HttpRequest request(HttpRequest::Verb verb, const Headers& own) const;
    HttpRequest post(const Json& body, bool isSafe, const Headers& own) const;
};

/// What a finished transfer means when it brought an error or a status other than 2xx.
Failure failureOf(const HttpTransfer& transfer);

/// The words of a body that may be JSON-RPC, an HTML error page or plain text.
QString wordsIn(const QByteArray& body);

} // namespace bk
