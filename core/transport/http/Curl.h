// libcurl, loaded when it is first needed. With its thirty libraries it would double the start-up time and the
// private memory of every `connect` and `wrap`, which never use it.
#pragma once

#include <curl/curl.h>

namespace bk {

// clang-format off
#define BK_CURL_FUNCTIONS(X) \
    X(global_init) X(version_info) X(slist_append) X(slist_free_all) \
    X(easy_init) X(easy_cleanup) X(easy_reset) X(easy_setopt) X(easy_getinfo) X(easy_header) X(easy_pause) \
    X(easy_strerror) X(multi_init) X(multi_cleanup) X(multi_setopt) X(multi_add_handle) X(multi_remove_handle) \
    X(multi_socket_action) X(multi_info_read) X(share_init) X(share_setopt) X(share_cleanup)
// clang-format on

struct Curl {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a name that is being declared.
#define BK_DECLARE(name) decltype(&curl_##name) name = nullptr;
    BK_CURL_FUNCTIONS(BK_DECLARE)
#undef BK_DECLARE
};

/// Ends the program, naming the cause, when the library is missing, as the system's loader would.
const Curl& curl();

} // namespace bk
