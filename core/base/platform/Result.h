// A value, or an error in words that a user can act on.
#pragma once

#include <QString>

#include <expected>
#include <functional>

namespace bk {

/// The error names the cause and, where there is one, the fix.
template <class T = void>
using Result = std::expected<T, QString>;

/// Takes the outcome of work that ends later.
template <class T = void>
using Completion = std::function<void(const Result<T>&)>;

/// Turns an error with more in it into that of a Result.
template <class Error>
QString messageOf(const Error& error)
{
    return error.message;
}

inline std::unexpected<QString> fail(QString message)
{
    return std::unexpected(std::move(message));
}

} // namespace bk
