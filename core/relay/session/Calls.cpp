#include "relay/session/Calls.h"

namespace bk {

Call& Calls::add(Call call)
{
    call.ticket = ++lastTicket_;
    bytes_ += call.message.json().size();
    if (call.awaitsReply()) {
        requests_.emplace(idKey(call.message.id()), call.ticket);
        if (const Json token = call.message.progressToken())
            progressTokens_.insert_or_assign(idKey(token), call.ticket);
    }
    return calls_.emplace_hint(calls_.end(), lastTicket_, std::move(call))->second;
}

Call Calls::take(Ticket ticket)
{
    Call call = std::move(calls_.extract(ticket).mapped());
    bytes_ -= call.message.json().size();
    if (buffer_.erase(ticket) > 0)
        bufferedBytes_ -= call.message.json().size();
    if (call.awaitsReply()) {
        requests_.erase(idKey(call.message.id()));
        if (const Json token = call.message.progressToken())
            progressTokens_.erase(idKey(token));
    }
    return call;
}

void Calls::setPhase(Call& call, Call::Phase phase, Instant due)
{
    call.phase = phase;
    call.due = due;
    if (phase == Call::Phase::Waiting && buffer_.insert(call.ticket).second)
        bufferedBytes_ += call.message.json().size();
    else if (phase != Call::Phase::Waiting && buffer_.erase(call.ticket) > 0)
        bufferedBytes_ -= call.message.json().size();
}

Call* Calls::find(Ticket ticket)
{
    const auto found = calls_.find(ticket);
    return found == calls_.end() ? nullptr : &found->second;
}

Call* Calls::findRequest(const Json& id)
{
    const auto found = requests_.find(idKey(id));
    return found == requests_.end() ? nullptr : find(found->second);
}

Call* Calls::findByProgressToken(const Json& token)
{
    const auto found = progressTokens_.find(idKey(token));
    return found == progressTokens_.end() ? nullptr : find(found->second);
}

std::vector<Ticket> Calls::where(const std::function<bool(const Call&)>& matches) const
{
    std::vector<Ticket> tickets;
    for (const auto& [ticket, call] : calls_) {
        if (matches(call))
            tickets.push_back(ticket);
    }
    return tickets;
}

bool Calls::any(const std::function<bool(const Call&)>& matches) const
{
    return std::ranges::any_of(calls_, [&matches](const auto& item) { return matches(item.second); });
}

void Calls::silence(const Message& request)
{
    constexpr size_t maxRemembered = 512;
    silenced_.push_back('i' + idKey(request.id()));
    if (const Json token = request.progressToken())
        silenced_.push_back('t' + idKey(token));
    while (silenced_.size() > maxRemembered)
        silenced_.pop_front();
}

bool Calls::isSilenced(const std::string& key) const
{
    return std::ranges::find(silenced_, key) != silenced_.end();
}

} // namespace bk
