// The error responses by which a known proxy shows that it never passed a request on.
#pragma once

#include <string_view>

namespace bk {

/// `body` must be the whole body. A status alone proves nothing, and neither does Retry-After: Varnish, Heroku and
/// an nginx with `error_page` all answer 503 after the request has run.
bool isProxyRefusal(int status, std::string_view serverHeader, std::string_view body);

} // namespace bk
