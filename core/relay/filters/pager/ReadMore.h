// A call of `read_more`: its arguments, checked, and where a client finds the cursor for it.
#pragma once

#include "base/protocol/Json.h"

#include <QStringList>

namespace bk {

/// In the `_meta` of every page but the last.
inline constexpr std::string_view nextCursorKey = "bridgekeeper/nextCursor";

/// An argument that is left out stays as the cursor has it.
struct ReadMore {
    static constexpr int defaultLimit = 50;
    static constexpr int maxLimit = 200;

    std::string resultId;
    size_t position = 0;
    int limit = defaultLimit;
    std::optional<QString> path;
    std::optional<QString> search;
    std::optional<QStringList> fields;

    static Result<ReadMore> from(const Json& arguments);
};

/// The error for a cursor that leads to no stored result.
QString unknownCursor();

} // namespace bk
