// Narrows a stored result by `path`, `search` and `fields`. What comes out is paged like any other result.
#pragma once

#include "base/platform/Result.h"
#include "relay/filters/pager/Part.h"

#include <QStringList>

#include <vector>

namespace bk {

struct Query {
    QString path;
    QString search;
    QStringList fields;

    bool operator==(const Query&) const = default;
};

/// A match inside an object is shown with the value around it, up to `maxMatchBytes` bytes.
Result<std::vector<Part>> narrow(const std::vector<Part>& parts, const Query& query, size_t maxMatchBytes);

} // namespace bk
