#include "transport/upstream/http/RemoteServer.h"

namespace bk {

HttpRequest RemoteServer::request(HttpRequest::Verb verb, const Headers& own) const
{
    HttpRequest request{.verb = verb, .endpoint = endpoint, .headers = headers, .cookies = cookies};
    addMissingHeaders(request.headers, own);
    if (isSignedIn())
        request.headers.push_back({"Authorization", *authorization});
    return request;
}

HttpRequest RemoteServer::post(const Json& body, bool isSafe, const Headers& own) const
{
    HttpRequest post = request(HttpRequest::Verb::Post, own);
    post.bodyOwner = body.owner();
    post.body = body.raw();
    post.isSafe = isSafe;
    return post;
}

} // namespace bk
