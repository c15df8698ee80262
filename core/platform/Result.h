// A value, or an error in words that a user can act on.
#pragma once

#include <QString>

#include <tl/expected.hpp>

#include <functional>

namespace bk {

/// The error names the cause and, where there is one, the fix.
template <class T = void>
using Result = tl::expected<T, QString>;

/// Takes the outcome of work that ends later.
template <class T = void>
using Completion = std::function<void(const Result<T>&)>;

inline tl::unexpected<QString> fail(QString message)
{
    return tl::unexpected(std::move(message));
}

} // namespace bk
