#include "relay/filters/pager/ResultStore.h"

#include <ranges>

namespace bk {
namespace {

constexpr Duration lifetime = 1h;
/// Each holds a file open.
constexpr size_t maxResults = 1000;

} // namespace

ResultStore::ResultStore(const Clock& clock, qint64 capacity)
    : clock_(clock), capacity_(capacity), timer_([this] { tidy(); })
{
}

Message ResultStore::add(const SplitResult& result, PageFrame frame)
{
    frame.extras = result.extras();
    const bool isError = std::ranges::any_of(frame.extras.members, [](const Json::Member& member) {
        return member.key == "isError" && member.value.isTrue();
    });
    items_.push_back({StoredResult(result.parts(), isError), clock_.now() + lifetime});
    Message page = items_.back().result.firstPage(frame);
    evict();
    timer_.startIn(0ms);
    return page;
}

Result<Message> ResultStore::read(const Json& arguments, const PageFrame& frame)
{
    evict();
    return ReadMore::from(arguments).and_then([&](const ReadMore& request) -> Result<Message> {
        const auto item =
            std::ranges::find(items_, request.resultId, [](const Item& stored) { return stored.result.id(); });
        if (item == items_.end())
            return fail(unknownCursor());
        timer_.startIn(0ms);
        return item->result.read(request, frame);
    });
}

void ResultStore::evict()
{
    qint64 bytes = 0;
    for (const Item& item : items_)
        bytes += item.result.bytes();
    const Instant now = clock_.now();
    while (!items_.empty() && (items_.front().expiry <= now || bytes > capacity_ || items_.size() > maxResults)) {
        bytes -= items_.front().result.bytes();
        items_.pop_front();
    }
    // What a query made can be made again, so it gets only the room that the results leave, newest first.
    for (Item& item : std::views::reverse(items_)) {
        if (bytes + item.result.cachedBytes() > capacity_)
            item.result.dropCache();
        bytes += item.result.cachedBytes();
    }
}

/// One step in each turn of the event loop, so that calls go on meanwhile.
void ResultStore::tidy()
{
    evict();
    if (std::ranges::any_of(items_, [](Item& item) { return item.result.spillSome(); }))
        timer_.startIn(0ms);
    else if (!items_.empty())
        timer_.startIn(items_.front().expiry - clock_.now());
}

} // namespace bk
