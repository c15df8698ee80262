// Reads the numbers of a packet within bounds, so that no peer can make a sum or a deadline overflow.
#pragma once

#include <QJsonValue>

#include <algorithm>

namespace bk {

inline int countIn(const QJsonValue& json)
{
    return std::clamp(json.toInt(), 0, 1'000'000);
}

/// Bytes, a time or a duration. In milliseconds, the bound is over 4,000 years.
inline qint64 amountIn(const QJsonValue& json)
{
    return std::clamp<qint64>(json.toInteger(), 0, qint64(1) << 47);
}

} // namespace bk
