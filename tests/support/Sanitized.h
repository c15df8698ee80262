// Whether this build runs under the address sanitizer, which reserves terabytes and holds freed memory back.
#pragma once

// Defines __has_feature for compilers that lack it.
#include <QtGlobal>

namespace bk::test {

#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
inline constexpr bool isAddressSanitized = true;
#else
inline constexpr bool isAddressSanitized = false;
#endif

} // namespace bk::test
