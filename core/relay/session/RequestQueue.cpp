#include "relay/session/RequestQueue.h"

#include <ranges>

namespace bk {

Call& RequestQueue::add(Request request)
{
    const Call::Number number = ++lastNumber_;
    bytes_ += request.message.json().size();
    if (const Json token = request.message.progressToken())
        progressTokens_.insert_or_assign(idKey(token), number);
    Call& call = calls_.emplace_hint(calls_.end(), number, Call{std::move(request), number})->second;
    call.history.isEndless = isEndless(call.request.method());
    return call;
}

Request RequestQueue::take(Call& call)
{
    setPhase(call, Call::Phase::Sent);
    bytes_ -= call.message().json().size();
    if (const Json token = call.message().progressToken())
        progressTokens_.erase(idKey(token));
    return std::move(calls_.extract(call.number).mapped().request);
}

void RequestQueue::replaceMessage(Call& call, const Message& message)
{
    bytes_ += message.json().size() - call.message().json().size();
    call.request.message = message;
}

void RequestQueue::setPhase(Call& call, Call::Phase phase, Instant due)
{
    call.phase = phase;
    call.due = due;
    if (isBuffered(call) && buffer_.insert(call.number).second)
        bufferedBytes_ += call.message().json().size();
    else if (!isBuffered(call) && buffer_.erase(call.number) > 0)
        bufferedBytes_ -= call.message().json().size();
}

Call* RequestQueue::find(Call::Number number)
{
    const auto found = calls_.find(number);
    return found == calls_.end() ? nullptr : &found->second;
}

Call* RequestQueue::findByProgressToken(const Json& token)
{
    const auto found = progressTokens_.find(idKey(token));
    return found == progressTokens_.end() ? nullptr : find(found->second);
}

Call* RequestQueue::findByTicket(Ticket ticket)
{
    const auto calls = std::views::values(calls_);
    const auto found = std::ranges::find(calls, ticket, &Call::ticket);
    return ticket == noTicket || found == calls.end() ? nullptr : &*found;
}

void RequestQueue::forEach(const Predicate& matches, const std::function<void(Call&)>& visit)
{
    const Call::Number last = lastNumber_;
    for (auto next = calls_.begin(); next != calls_.end() && next->first <= last;) {
        const Call::Number number = next->first;
        if (matches(next->second))
            visit(next->second);
        next = calls_.upper_bound(number);
    }
}

bool RequestQueue::any(const Predicate& matches) const
{
    return std::ranges::any_of(std::views::values(calls_), matches);
}

void RequestQueue::silence(const Message& request)
{
    constexpr size_t maxRemembered = 512;
    if (const Json token = request.progressToken())
        silencedTokens_.push_back(idKey(token));
    if (silencedTokens_.size() > maxRemembered)
        silencedTokens_.pop_front();
}

bool RequestQueue::isSilenced(const Json& progressToken) const
{
    return std::ranges::contains(silencedTokens_, idKey(progressToken));
}

} // namespace bk
