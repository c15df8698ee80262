#include "transport/http/CookieJar.h"

#include "transport/http/Curl.h"

namespace bk {

CookieJar makeCookieJar()
{
    CookieJar jar(curl().share_init(), curl().share_cleanup);
    curl().share_setopt(jar.get(), CURLSHOPT_SHARE, CURL_LOCK_DATA_COOKIE);
    return jar;
}

} // namespace bk
