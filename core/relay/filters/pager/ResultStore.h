// The large results of all an entry's clients: 512 MB and one hour at most, oldest out first.
#pragma once

#include "base/platform/Timer.h"
#include "relay/filters/pager/StoredResult.h"

#include <list>

namespace bk {

class ResultStore {
public:
    static constexpr qint64 defaultCapacity = 512'000'000;

    explicit ResultStore(const Clock& clock = systemClock(), qint64 capacity = defaultCapacity);

    /// Stores the result and returns its first page.
    Message add(const SplitResult& result, PageFrame frame);
    Result<Message> read(const Json& arguments, const PageFrame& frame);

private:
    struct Item {
        StoredResult result;
        Instant expiry;
    };

    void evict();
    void tidy();

    const Clock& clock_;
    qint64 capacity_;
    std::list<Item> items_;
    Timer timer_;
};

} // namespace bk
