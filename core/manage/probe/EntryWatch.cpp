#include "manage/probe/EntryWatch.h"

namespace bk {
namespace {

/// A status lags behind the sessions, so a state is believed only once it has lasted this long.
constexpr Duration settlingTime = 1500ms;
constexpr Duration retryDelay = 500ms;
constexpr Duration watchInterval = 100ms;

} // namespace

EntryWatch::EntryWatch(QString entry, std::function<void(const Health&)> settled)
    : entry_(std::move(entry)), settled_(std::move(settled))
{
}

void EntryWatch::start()
{
    timer_.startIn(watchInterval);
}

/// Polls, because the Supervisor may be one that `connect` has yet to start.
void EntryWatch::look()
{
    timer_.startIn(watchInterval);
    const EntryStatus* entry = observer_.attach() ? observer_.status().find(entry_) : nullptr;
    if (entry == nullptr)
        return;

    const Instant now = systemClock().now();
    if (std::exchange(health_, entry->health).state != health_.state)
        since_ = now;
    if (now >= since_ + settlingTime)
        return settled_(health_);
    // One failed attempt is no outage, and the next might otherwise be a whole backoff step away.
    if (isTrouble(health_.state) && now >= since_ + retryDelay && !std::exchange(hasRetried_, true))
        observer_.order({control::Verb::Retry, entry_});
}

} // namespace bk
