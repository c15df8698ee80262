// The cookies of one session, in memory. Load balancers route by them.
#pragma once

#include <memory>

namespace bk {

/// A handle that libcurl shares among transfers. Each keeps it alive.
using CookieJar = std::shared_ptr<void>;

CookieJar makeCookieJar();

} // namespace bk
