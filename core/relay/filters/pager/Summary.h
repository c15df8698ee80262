// The words before each page. They must lead a model that has never seen Bridgekeeper to the right next call.
#pragma once

#include "relay/filters/pager/Page.h"
#include "relay/filters/pager/Query.h"

#include <span>

namespace bk {

struct Summary {
    /// All that is being paged, and the one that this page is from. There may be none.
    std::span<const Part> parts;
    const Part* part = nullptr;
    const Page* page = nullptr;
    QString tool;
    /// On the last page it leads nowhere, but still names the result for a search.
    QString cursor;
    bool hasNext = false;
    bool isError = false;
    /// The query that produced these parts.
    Query query;

    /// The brief form leaves out the shape and the hints, for a small budget.
    QString text(bool isBrief) const;
};

} // namespace bk
